# With no route, a straight run leads past a stop sign.
format: 1
seed: 2
settings: {route.source: distance}
junctions:
  - {control: stop_sign, approach_m: 8.5}
orders: [{command: Go straight for 20 metres., ends_after_m: 20}]
