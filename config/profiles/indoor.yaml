# The indoor domain in the simulator, with nothing trained or calibrated for it.
format: 1
extends: sim
domain: indoor
perception:
  head: ""
  calibration: ""
  lookout: ""                   # it learned outdoors, and takes a bare floor or wall for a cover
  reads_road: false
clarifier:
  model: ""
planner:
  adapter: ""
  examples: 2
gate:
  calibration: ""
  certificate: ""
route:
  lane_m: 2.0
sim:
  scenario: corridor
