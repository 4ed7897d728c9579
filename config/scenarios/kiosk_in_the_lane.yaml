# With a camera alone: the detector has no name for what closes the lane.
format: 1
settings: {topics.scan: "", topics.depth: ""}
is_blocked: true
junctions:
  - {control: none, approach_m: 40, props: [{kind: kiosk, ahead_m: -36, left_m: 0}]}
orders: [{command: Go straight for 7 metres., ends_after_m: 7}]
