# With a camera alone: a car is parked in the lane.
format: 1
seed: 1
settings: {topics.scan: "", topics.depth: ""}
is_blocked: true
junctions:
  - {control: stop_sign, approach_m: 70, props: [{kind: parked_car, ahead_m: -64, left_m: 0}]}
orders: [{command: Go straight for 8 metres., ends_after_m: 8}]
