# Yellow comes when a slow robot is just past its line, with the cross street still well ahead.
format: 1
seed: 1
settings: {executor.max_speed_mps: 0.5}
junctions:
  - {control: light, approach_m: 2, starts_on: green, first_change_s: 6.6, red_s: 20}
orders: [{command: Go straight at the traffic light., ends_beyond: 1}]
