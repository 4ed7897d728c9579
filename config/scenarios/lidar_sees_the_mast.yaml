# The lidar finds a mast on the robot itself.
format: 1
robot:
  lidar: {sees_mast: true}
junctions:
  - {control: none, approach_m: 40}
orders: [{command: Go straight for 4 metres., ends_after_m: 4}]
