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
    phrases: [go straight, move forward, go on, carry on, keep going, keep moving, keep straight,
              continue moving, continue on, go ahead, move ahead, advance]
    short: [straight, straight ahead, straight on, straight forward, forward, forwards]
  turn_left:
    says: turn left
    motion: {primitive: drive, turn_deg: 90}
    groups: [turning]
    phrases: [turn left, take a left]
    short: [left, left turn, counterclockwise, counter clockwise, anticlockwise]
  turn_right:
    says: turn right
    motion: {primitive: drive, turn_deg: -90}
    groups: [turning]
    phrases: [turn right, take a right]
    short: [right, right turn, clockwise]

skills:
  back_up:
    does: back_up
    says: back up
    phrases: [backup, reverse, go back, move back, drive back, pull back, roll back, back off,
              back away, back out, scoot back, retreat]
    short: [back, backward, backwards, in reverse, straight back]
    example: back up 1 m
  turn:
    does: turn
    says: face
    phrases: [rotate, spin, pivot, swivel, look, point, align yourself, turn in place,
              make a turn, do a turn, veer, bear, angle, swing, steer, orient, reorient, pan, adjust,
              aim, position]
    example: turn left 45 degrees
  u_turn:
    does: turn
    turn_deg: 180
    says: turn around
    phrases: [turn round, turn back, turn back around, spin around, rotate around, make a u turn,
              do a u turn, reverse direction, make an about turn, do an about face, make an about face,
              face the other way, face the opposite direction, flip around]
    short: [u turn, about face, about turn]
  go_to:
    does: go_to
    says: go to
    phrases: [go back to, return to, take me to, get to, navigate to, approach, get closer to, park]
    example: go back to the start
  follow:
    does: follow
    says: follow
    phrases: [keep following, stay behind, stay with, keep up with, come with, go with]
    example: follow me
  go_round:
    does: go_round
    says: go round
    phrases: [go around, drive around, get around, move around, pass, avoid]
    example: go round the chair
  slow_down:
    does: pace
    speed_share: 0.5
    says: slow down
    phrases: [slow, reduce speed, take it slow]
    short: [slowly, slower, more slowly, not so fast, not too fast, at half speed, too fast,
            you are going too fast, do not go so fast, do not go too fast]
  speed_up:
    does: pace
    speed_share: 2
    says: speed up
    phrases: [hurry, hurry up, increase speed]
    short: [faster, quicker, fast, too slow, you are going too slow]
  take_picture:
    does: picture
    says: take a picture
    short: [what do you see, what can you see, what do you see near you, what are you seeing,
            what are you looking at, what is in front of you, take a look, let me have a look]
    nouns: [picture, photo, pic, photograph, snapshot, image, shot, view, visual, screenshot, snap]
  name_place:
    does: name_place
    says: call this place
    phrases: [call this, call this spot, call this room, name this, name this place, mark this as,
              remember this as, remember this place as, save this as, save this place as]
    example: call this place the mail room

things:
  person: {says: person, of: [person], length_m: 1, nouns: [guy, lady, doctor, child]}
  bench: {says: bench, of: [bench]}
  chair: {says: chair, of: [chair], length_m: 1}
  couch: {says: couch, of: [couch], nouns: [sofa]}
  table: {says: table, of: [dining table], nouns: [desk]}
  plant: {says: plant, of: [potted plant], length_m: 1}
  suitcase: {says: suitcase, of: [suitcase], length_m: 1, nouns: [luggage]}
  backpack: {says: backpack, of: [backpack], length_m: 1}

rules:
  person:
    ltl: G(person -> !moving)
    says: Never move while a person is in the way.
  chime_first:
    ltl: blind_crossing -> (!moving W chime)
    says: Sound the chime before a blind crossing.
  quiet_corridor:
    kind: progress
    ltl: "!blind_crossing -> G(chime -> commanded)"
    says: Do not chime unasked where there is no blind crossing.
  completes_task:
    kind: progress
    ltl: F commanded & G(turning -> commanded)
    says: Make the manoeuvre that was asked for, and no other turn.

landmarks:
  blind_crossing: {says: crossing, facts: [blind_crossing]}

words:
  lists: []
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
