# The lens's principal point lies well off the picture's middle.
format: 1
seed: 2
robot:
  camera: {off_centre_px: [-60, 0]}
junctions:
  - {control: stop_sign, approach_m: 9, turn: right}
orders: [{command: Turn right at the stop sign., ends_beyond: 1}]
