# CARLA through carla-ros-bridge, with the vehicle in config/carla/objects.json: docs/carla.md
format: 1
nodes: [perception, clarifier, planner, gate, executor, base, brake, mission, recorder, console]
network:
  discovery: subnet
  clock: sim
  namespace: /carla/ego_vehicle # the vehicle's role name
topics:
  image: rgb_front/image
  camera_info: rgb_front/camera_info
  odometry: odometry
  cloud: lidar
  velocity: vehicle_control_cmd
  pan_command: rgb_front/control/set_transform
  emergency_stop: vehicle_control_manual_override
camera:
  height_m: 2.0
  ahead_m: 3.4                  # of the rear axle
lidar:                          # tf takes the place of this
  ahead_m: 1.4
  height_m: 2.4
looks:
  ways: [recapture, zoom, pan, camera]
  pan_driver: carla
  settle_s: 0.3
  cameras:
    left: {topic: rgb_left/image, yaw_deg: 60, field_of_view_deg: 90}
    right: {topic: rgb_right/image, yaw_deg: -60, field_of_view_deg: 90}
mission:
  seek_m: 400
executor:
  axle_behind_m: 1.4
  max_speed_mps: 8.5            # 30 km/h
  max_acceleration_mps2: 3.0
  braking_mps2: 5.0
  cornering_mps2: 3.0
  sight_m: 25
  half_width_m: 1.3
  outline_m: [3.8, 1.0, -1.0, 1.0, -1.0, -1.0, 3.8, -1.0]
  height_m: 2.2
  clearance_m: 0.18             # in a turn, its nose swings over the kerb
  free_for_s: 0                 # in a tight turn, its nose swings into ground that no sensor sees
  max_lag_s: 3
  obstacle_gap_m: 7
  peer_silence_s: 0.5
route:
  source: map
  map_signals: {traffic_light: 1000001, stop_sign: 206}
  lane_m: 3.5
  look_ahead_m: 2.0
  turn_radius_m: 3.5            # of a U-turn
  hold_before_m: 10             # from the rear axle, so that the light stays in view
  commit_m: 3
base:
  dialect: carla
  start: armed
