# With a narrow 16:9 camera alone: the frame cuts a suitcase off before it is near enough to stop for.
format: 1
settings: {topics.scan: "", topics.depth: ""}
is_blocked: true
robot:
  camera: {field_of_view_deg: 69, height_px: 360, height_m: 0.6}
junctions:
  - {control: none, approach_m: 40, props: [{kind: suitcase, ahead_m: -36, left_m: 0}]}
orders: [{command: Go straight for 6 metres., ends_after_m: 6}]
