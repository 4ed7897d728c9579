# A TurtleBot 4, the standard model. For its Nav2, see docs/nav2.md.
format: 1
extends: robot
topics:
  image: oakd/rgb/preview/image_raw
  camera_info: oakd/rgb/preview/camera_info
  scan: scan
camera:
  height_m: 0.24
  ahead_m: -0.06
  field_of_view_deg: 42         # the preview is a square from the middle; its CameraInfo counts
lidar:                          # tf takes the place of this
  ahead_m: -0.04
  height_m: 0.19
  yaw_deg: 90
executor:
  max_speed_mps: 0.3            # the base allows 0.31
  max_turn_rate_radps: 1.0
  half_width_m: 0.25
  outline_m: [0.17, 0.07, 0.07, 0.17, -0.07, 0.17, -0.17, 0.07, -0.17, -0.07, -0.07, -0.17, 0.07, -0.17, 0.17, -0.07]
  height_m: 0.4
  obstacle_gap_m: 0.6
