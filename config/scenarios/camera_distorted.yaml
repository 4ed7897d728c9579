# The lens bends straight lines.
format: 1
seed: 2
robot:
  camera: {distortion: 0.3, field_of_view_deg: 110}
junctions:
  - {control: stop_sign, approach_m: 2, turn: right}
orders: [{command: Turn right at the stop sign., ends_beyond: 1}]
