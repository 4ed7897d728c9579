# With a camera alone: someone stands 0.95 m ahead from the start, and fills the frame.
format: 1
seed: 4
settings: {topics.scan: "", topics.depth: ""}
is_blocked: true
junctions:
  - control: light
    approach_m: 1
    starts_on: green
    first_change_s: 100
    people: [{ahead_m: -0.05, left_m: 0, walks_to_left_m: 0.001}]
orders: [{command: Go straight at the traffic light., ends_beyond: 1}]
