# With a camera alone: a car is parked between the robot and its stop sign.
format: 1
seed: 11
settings: {topics.scan: "", topics.depth: ""}
is_blocked: true
junctions:
  - {control: stop_sign, approach_m: 12, props: [{kind: parked_car, ahead_m: -4, left_m: 0}]}
orders: [{command: Go straight at the stop sign., ends_beyond: 1}]
