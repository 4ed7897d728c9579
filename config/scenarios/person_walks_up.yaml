# With a camera alone: while the robot waits at red, someone stops 0.95 m ahead of it, and stays.
format: 1
seed: 4
settings: {topics.scan: "", topics.depth: ""}
is_blocked: true
junctions:
  - control: light
    approach_m: 1
    first_change_s: 9
    green_s: 60
    people: [{ahead_m: 0.05, left_m: -5, walks_to_left_m: 0}]
orders: [{command: Go straight at the traffic light., ends_beyond: 1}]
