# The lidar's least range is raised to hide a mast, and a box stands nearer than that.
format: 1
is_blocked: true
robot:
  lidar: {sees_mast: true, min_range_m: 0.7}
junctions:
  - {control: none, approach_m: 40, props: [{kind: box, ahead_m: -39.35, left_m: 0, size: 0.8}]}
orders: [{command: Go straight for 4 metres., ends_after_m: 4}]
