# The camera joins pixels two by two, within a part of its sensor.
format: 1
seed: 2
robot:
  camera: {width_px: 1920, height_px: 1200, binning: 2, roi_px: [900, 120, 960, 720]}
junctions:
  - {control: stop_sign, approach_m: 6, turn: right}
orders: [{command: Turn right at the stop sign., ends_beyond: 1}]
