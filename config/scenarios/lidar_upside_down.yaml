# The lidar is flipped over its front, so it hangs upside down, and a post stands in the lane.
format: 1
is_blocked: true
robot:
  lidar: {yaw_deg: 180, roll_deg: 180}
junctions:
  - {control: none, approach_m: 40, props: [{kind: post, ahead_m: -36, left_m: 0}]}
orders: [{command: Go straight for 6 metres., ends_after_m: 6}]
