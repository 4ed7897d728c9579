# The sensors find a box in the lane only on and off.
format: 1
is_blocked: true
junctions:
  - {control: none, approach_m: 40, props: [{kind: box, ahead_m: -37, left_m: 0, shows_share: 0.5}]}
orders: [{command: Go straight for 6 metres., ends_after_m: 6}]
