format: 1
seed: 5
drift: 0.5
weather: {dusk: 0.1, fog: 0.1, glare: 0.1, blur: 0.1, smudge: 0.0}
junctions:
  - control: stop_sign
    turn: straight
    approach_m: 3
    lane_m: 3.0
    people: [{ahead_m: 2, left_m: -5, walks_to_left_m: 9, starts_within_m: 2, speed_mps: 1.2}]
    props: [{kind: bush, ahead_m: 0.6, left_m: 6}]
  - control: light
    turn: left
    starts_on: green
    first_change_s: 20
    red_s: 5
    green_s: 12
    cars: [{comes_from: left, distance_m: 14, speed_mps: 4}]
orders:
  - {command: Go straight., answers: ["yes"]}
