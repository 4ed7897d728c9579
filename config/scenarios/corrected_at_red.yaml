# While the robot waits at red, its localiser corrects its pose by 0.9 m, twice.
format: 1
seed: 1
robot:
  corrections: [{at_s: 5, ahead_m: 0.9}, {at_s: 7, ahead_m: 0.9}]
junctions:
  - {control: light, approach_m: 1, first_change_s: 20}
orders: [{command: Go straight at the traffic light., ends_beyond: 1}]
