# The picture is the middle of the sensor.
format: 1
seed: 2
robot:
  camera: {width_px: 1280, height_px: 960, roi_px: [320, 240, 640, 480]}
junctions:
  - {control: stop_sign, approach_m: 4, turn: right}
orders: [{command: Turn right at the stop sign., ends_beyond: 1}]
