# For the indoor profile: a blind crossing, and someone who walks through it.
format: 1
seed: 3
junctions:
  - control: clock
    turn: left
    approach_m: 2
    lane_m: 2.0
    people: [{ahead_m: 5.0, left_m: -5, walks_to_left_m: 14, starts_within_m: 6}]
orders:
  - command: Turn left at the crossing.
    ends_beyond: 1
