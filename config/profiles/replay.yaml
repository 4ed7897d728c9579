# Recorded frames and no robot: wary up replay --source FOLDER
# It is armed and sends cmd_vel, so never run it on a computer that drives a base.
format: 1
camera:
  loop: true
executor:
  odometry: commanded
  free_for_s: 0                 # recorded frames show no other ground when the robot turns to look
  max_wait_s: 20
route:
  source: distance
base:
  start: armed
