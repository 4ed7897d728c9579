format: 1
name: yard
classes:
  person: {detector_labels: [person], dataset_names: [pedestrian]}
  stop_sign: {detector_labels: [stop sign]}
facts:
  person:
    says: a person
    classes: [person]
    height_m: 1.7
    near: {min_frame_height: 0.08}
    binds: in_path
    cleared_by: {gone_for_s: 1.5}
    step: Wait for the person.
    nouns: [person, people]
  stop_sign:
    says: a stop sign
    classes: [stop_sign]
    height_m: 0.75
    near: {min_frame_height: 0.03}
    binds: at_line
    cleared_by: {standstill_s: 2}
    step: Stop at the sign.
    nouns: [stop sign, sign]
actions:
  stop: {says: stop, motion: {primitive: stand}, phrases: [stop]}
  wait: {says: wait, motion: {primitive: wait}, phrases: [wait]}
  go: {says: go straight, motion: {primitive: drive}, phrases: [go straight]}
rules:
  people: {ltl: G(person -> !moving), says: Never move near a person.}
  signs: {ltl: G(stop_sign -> !moving), says: Stop at a sign before moving.}
  arrive: {ltl: F commanded, kind: progress, says: Do what was asked.}
tasks: [Go straight.]
examples:
  - {sees: [person], command: Go straight., plan: "1. Wait for the person.\n2. Go straight."}
  - {command: Go straight., plan: 1. Go straight.}
