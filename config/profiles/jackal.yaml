# A Clearpath Jackal. Set network.namespace to its own, such as j100_0001.
format: 1
extends: robot
topics:
  image: sensors/camera_0/color/image
  camera_info: sensors/camera_0/color/camera_info
  odometry: platform/odom/filtered
  emergency_stop: platform/emergency_stop
  joint_states: platform/joint_states
  joy: joy_teleop/joy
camera:
  field_of_view_deg: 69
  height_m: 0.35
  ahead_m: 0.2
executor:
  max_speed_mps: 0.5
base:
  deadman_button: 0             # not 4 or 5: while those are held, the joystick itself drives
