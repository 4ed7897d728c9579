# With a narrow camera alone: someone stands ahead and to the left, outside its view.
format: 1
settings: {topics.scan: "", topics.depth: ""}
is_blocked: true
robot:
  camera: {field_of_view_deg: 69, height_px: 360, height_m: 0.35, ahead_m: 0.2}
junctions:
  - {control: none, turn: left, approach_m: 1, people: [{ahead_m: -0.3, left_m: 0.6}]}
orders: [{command: Turn left., ends_beyond: 1}]
