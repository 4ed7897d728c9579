# A delivery robot in corridors. A wall clock hangs at each blind crossing, where it has to chime.
# It needs no trained head: each class is one of the detector's own.
format: 1
name: indoor

classes:
  person: {detector_labels: [person], dataset_names: [pedestrian]}
  clock: {detector_labels: [clock]}

facts:
  person:
    says: a person
    classes: [person]
    height_m: 1.7
    near: {min_frame_height: 0.12, max_offset_m: 2.5}
    binds: in_path
    cleared_by: {gone_for_s: 1.5}
    harmless: {still_for_s: 3.0, off_path_m: 0.8, pass_at_mps: 0.5}
    step: Wait for the person.
    nouns: [person, people, man, woman, visitor, patient, nurse]
  blind_crossing:
    says: a blind crossing
    classes: [clock]
    height_m: 0.6
    near: {min_frame_height: 0.03}
    binds: at_line
    cleared_by: {standstill_s: 1.0}
    step: Sound the chime.
    nouns: [blind crossing, crossing, clock, corner]

actions:
  stop: {says: stop, motion: {primitive: stand}, phrases: [stop, halt, pause]}
  wait: {says: wait, motion: {primitive: wait}, phrases: [wait, hold on, stay put]}
  chime:
    says: sound the chime
    motion: {primitive: stand, service: chime}
    phrases: [sound the chime, chime, ring the bell, beep]
  move_forward:
    says: go straight
    motion: {primitive: drive}
    phrases: [go straight, move forward, go on, carry on, keep going]
    short: [straight, straight ahead, forward]
  turn_left:
    says: turn left
    motion: {primitive: drive, turn_deg: 90}
    groups: [turning]
    phrases: [turn left, take a left]
    short: [left]
  turn_right:
    says: turn right
    motion: {primitive: drive, turn_deg: -90}
    groups: [turning]
    phrases: [turn right, take a right]
    short: [right]

rules:
  person:
    ltl: G(person -> !moving)
    says: Never move while a person is in the way.
  chime_first:
    ltl: blind_crossing -> (!moving W chime)
    says: Sound the chime before a blind crossing.
  quiet_corridor:
    kind: progress
    ltl: "!blind_crossing -> G !chime"
    says: Do not chime where there is no blind crossing.
  completes_task:
    kind: progress
    ltl: F commanded & G(turning -> commanded)
    says: Make the manoeuvre that was asked for, and no other turn.

landmarks:
  blind_crossing: {says: crossing, facts: [blind_crossing]}

words:
  path_places: [corridor, hallway, hall]
  vague_turns: [turn, take the turn]

tasks:
  - Go straight at the crossing.
  - Turn left at the crossing.
  - Turn right at the crossing.

examples:
  - sees: [blind_crossing, person]
    command: Turn left at the crossing.
    plan: |-
      1. Wait for the person.
      2. Sound the chime.
      3. Turn left.
  - command: Go straight.
    plan: 1. Go straight.
