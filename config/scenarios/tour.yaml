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
  - control: none
    approach_m: 40
    props:
      - {kind: parked_car, ahead_m: -28, left_m: 3.4, colour: red, yaw_deg: 0}
      - {kind: parked_car, ahead_m: -27, left_m: -1.2, colour: white, yaw_deg: 0}
orders:
  - command: Go straight at the traffic light.
    ends_beyond: 1
  - command: Take the turn at the stop sign.
    answers: [left]
    ends_beyond: 2
  - command: Pull up behind the car.
    answers: [the white one]
    ends_by: {thing: car_3}
  - command: uh back back up a meter and a half, and uh take a photo
    ends_after_m: -1.5
