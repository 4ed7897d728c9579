# The demo's tour. docs/simulator.md explains each key.
format: 1
seed: 7
weather:
  smudge: 1.0                   # dirt on the lens hides the light, so the robot has to pan
junctions:
  - control: light
    turn: straight
    approach_m: 4
    starts_on: red
    first_change_s: 10
    green_s: 30
    cars: [{comes_from: left, distance_m: 14}]
  - control: stop_sign
    turn: left
    approach_m: 7
    lane_m: 2.9
    people: [{ahead_m: 2.2, left_m: -5.2, walks_to_left_m: 12, starts_within_m: 7}]
    props: [{kind: bush, ahead_m: 0.6, left_m: -4.4}]
orders:
  - command: Go straight at the traffic light.
    ends_beyond: 1
  - command: Take the turn at the stop sign.
    answers: [left]
    ends_beyond: 2
