# While the robot waits at red, its odometry creeps forward.
format: 1
seed: 1
robot: {creep_mps: 0.15}
junctions:
  - {control: light, approach_m: 1, first_change_s: 25}
orders: [{command: Go straight at the traffic light., ends_beyond: 1}]
