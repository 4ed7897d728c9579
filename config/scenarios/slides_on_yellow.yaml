# A robot with weak brakes meets a yellow light just before its line.
format: 1
seed: 1
robot: {braking_mps2: 0.4}
junctions:
  - {control: light, approach_m: 5, starts_on: green, first_change_s: 4.5, red_s: 15}
orders: [{command: Go straight at the traffic light., ends_beyond: 1}]
