# Recorded frames and no robot: wary up replay --source FOLDER
format: 1
camera:
  loop: true
executor:
  odometry: commanded
  max_wait_s: 20
route:
  source: distance
base:
  start: armed
