# Any differential-drive base. Extend it with your topics and your camera's mount: docs/field-test.md
format: 1
nodes: [perception, clarifier, planner, gate, executor, base, brake, mission, recorder, console]
network:
  discovery: subnet
camera:
  height_m: 0.4
route:
  source: distance              # `wary up robot --route FILE` keeps to a taught route instead
  landmark_scale: 0.5           # props of half the real size
executor:
  max_speed_mps: 0.3
base:
  dialect: auto
  start: shadow
  needs_certificate: true
  sign_of_life_s: 1.0
