# A robot that has Nav2, a map and a 2D lidar: docs/nav2.md
format: 1
extends: robot
topics:
  scan: scan
  velocity: cmd_vel_guarded     # the robot's base listens here, and no longer to Nav2's cmd_vel
executor:
  back_end: nav2
  max_speed_mps: 0.5
  max_turn_rate_radps: 1.0
  reverse_mps: 0.15             # for Nav2's BackUp
  half_width_m: 0.3             # where Nav2 passes nearer to a wall than this, the robot creeps
route:
  frame: map
base:
  sign_of_life_s: 0             # a goal from another program has no operator behind it
