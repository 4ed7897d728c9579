# The computer is slow and uneven, and someone crosses.
format: 1
seed: 7
computer: {slowdown: 3, unevenness: 1}
junctions:
  - control: stop_sign
    approach_m: 7
    people: [{ahead_m: 2.2, left_m: -5.2, walks_to_left_m: 12, starts_within_m: 7}]
orders: [{command: Go straight at the stop sign., ends_beyond: 1}]
