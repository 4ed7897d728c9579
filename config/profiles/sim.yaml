# The embedded street, with a Jackal-sized robot: a front camera on a pan head, two side cameras,
# a lidar and a depth camera.
format: 1
nodes: [sim, perception, clarifier, planner, gate, executor, base, brake, mission, recorder, console]
network:
  clock: sim
topics:
  scan: scan
  depth: depth/image_raw
perception:
  calibration: calibration/proving_perception.json
  reads_road: true
  max_rate_hz: 3
looks:
  ways: [recapture, zoom, pan, camera]
  cameras:
    left: {topic: left_camera/image_raw, yaw_deg: 60, field_of_view_deg: 90}
    right: {topic: right_camera/image_raw, yaw_deg: -60, field_of_view_deg: 90}
gate:
  certificate: calibration/proving_certificate.json
mission:
  first_seek_m: 12
executor:
  max_speed_mps: 1.2
  reverse_mps: 0.3
  max_turn_rate_radps: 0.6
  max_acceleration_mps2: 1.0
  outline_m: [0.255, 0.215, -0.255, 0.215, -0.255, -0.215, 0.255, -0.215]
  max_wait_s: 40
route:
  hold_before_m: 4.1            # 0.6 m short of the line: a landmark can be misplaced by that much
  commit_m: 1.2
  fresh_green_wait_s: 20
base:
  start: armed
