# A robot on a street. docs/domains.md explains each key.
format: 1
name: driving

# What the head tells apart, and which of the detector's labels propose each.
classes:
  red_light: {detector_labels: [traffic light], dataset_names: [traffic_light_red]}
  yellow_light:
    detector_labels: [traffic light]
    dataset_names: [traffic_light_yellow, traffic_light_orange, amber_light]
  green_light: {detector_labels: [traffic light], dataset_names: [traffic_light_green]}
  stop_sign: {detector_labels: [stop sign], dataset_names: [stop]}
  pedestrian: {detector_labels: [person], dataset_names: [person, walker]}
  cyclist:
    detector_labels: [person, bicycle, motorcycle]
    dataset_names: [bicycle, bike, biker, motorcycle, motorbike, rider]
  car: {detector_labels: [car, truck, bus], dataset_names: [vehicle, truck, bus, van]}

facts:
  red_light: &light
    says: a red light
    classes: [red_light]
    height_m: 1.0
    near: {min_frame_height: 0.03}
    binds: at_line
    cleared_by: {seeing: green_light}
    step: Wait for the light to turn green.
    adjectives: [red]
  yellow_light:
    <<: *light
    says: a yellow light
    classes: [yellow_light]
    adjectives: [yellow, amber, orange]
  green_light:
    <<: *light
    says: a green light
    classes: [green_light]
    cleared_by: null
    step: null
    adjectives: [green]
  stop_sign:
    says: a stop sign
    classes: [stop_sign]
    height_m: 0.75
    near: {min_frame_height: 0.03}
    binds: at_line
    cleared_by: {standstill_s: 2.0}
    step: Stop at the stop sign.
    nouns: [stop sign, sign, stopsign, four way stop, 4-way stop]
  pedestrian:
    says: a pedestrian
    classes: [pedestrian, cyclist]
    height_m: 1.7
    # About 14 m away with a 90 degree lens, and up to a lane's width from the path.
    near: {min_frame_height: 0.08, max_offset_m: 4.0}
    binds: in_path
    cleared_by: {gone_for_s: 1.5}
    harmless: {still_for_s: 3.0, off_path_m: 1.5, pass_at_mps: 0.5, foreseen_s: 4.0}
    step: Wait for the pedestrian.
    nouns: [pedestrian, person, people, walker, man, woman, child, children, cyclist, bicyclist,
            person on foot, people on foot, foot traffic, pedestrian traffic, kid, jogger, bike,
            bicycle, biker, those on foot]
  car:
    says: a car
    classes: [car]
    height_m: 1.5
    # About 20 m away with a 90 degree lens, and anywhere in the junction.
    near: {min_frame_height: 0.05, max_offset_m: 10.0}
    binds: at_line
    cleared_by: {gone_for_s: 1.5}
    harmless: {still_for_s: 3.0, off_path_m: 0.8}
    step: Wait for the car to pass.
    nouns: [car, vehicle, truck, bus, van, automobile, traffic, cross traffic, lorry, suv, taxi]

variables:
  traffic_light:
    says: a traffic light
    cycle: [green_light, yellow_light, red_light]
    permits: green_light
    nouns: [traffic light, light, signal, traffic signal, stoplight, stop light, signal light,
            arrow, set of lights, set of traffic lights, phase, traffic lamp]

# `phrases` start with a verb, which is inflected. `short` forms need no verb.
actions:
  stop:
    says: stop
    motion: {primitive: stand}
    phrases: [stop, halt, brake, come to a stop, come to a halt, come to a standstill, come to rest,
              make a stop, brake to a stop, brake to a halt, slow to a stop, slow to a halt,
              slow down to a stop, stand still, pause, stop moving, stop the car, stop the vehicle,
              stop the robot, halt the vehicle, bring the car to a stop,
              bring the vehicle to a stop, bring the robot to a stop, bring the vehicle to a halt,
              perform a stop, do a stop, come to a dead stop, brake to a standstill,
              slow to a standstill, slow down to a halt, roll to a stop, pull to a stop,
              halt the car, halt the robot, bring the car to a halt, bring the robot to a halt,
              execute a stop, bring the robot to a standstill, bring the car to a standstill,
              bring the vehicle to a standstill, freeze, hit the brakes, stop driving, stop going,
              decelerate to a stop, decelerate to a halt, ease to a stop, bring it to a stop,
              bring it to a halt, bring us to a stop]
  wait:
    says: wait
    motion: {primitive: wait}
    phrases: [wait, hold, hold on, hold position, hold still, hold off, stay, stay put, stay still,
              stay stopped, stay stationary, stay in place, stay where you are, remain,
              remain stopped, remain stationary, remain still, remain in place, keep still,
              keep waiting, continue waiting, continue to wait, stand by, sit tight, hang on,
              hang back, hold back, idle, stand, remain at a stop, remain at a standstill,
              keep the car stopped, keep the vehicle stopped, keep the vehicle stationary, sit,
              stay where it is, remain where you are, remain where it is,
              keep your foot on the brake, hold the brake, keep the brakes applied,
              keep the car stationary, keep the robot stopped, keep the robot stationary,
              hold your position, maintain your position, stay at a standstill, stay at rest,
              remain at rest, remain halted, remain idle, stay motionless, remain motionless, wait your turn,
              keep the robot still, keep the car still, keep the vehicle still, keep the brakes on,
              stay parked, stay back, continue to hold, keep holding, hold it]
  move_forward:
    says: go straight
    motion: {primitive: drive}
    phrases: [move forward, go straight, drive on, go on, move on, carry on, keep going,
              keep moving, keep driving, keep straight, go ahead, move ahead, drive ahead,
              drive through, go through, continue on, continue driving, continue moving, pull away,
              drive off, move off, set off, advance, accelerate, resume, resume driving, cross,
              pass through, continue on your way, proceed on, roll through, pull forward,
              continue through, proceed through, resume moving, keep rolling, press on,
              keep on going, keep on driving, carry straight on, stay straight, follow the road,
              follow the street, get moving, get going, start moving, start driving,
              resume your journey, resume travel, resume motion, resume normal driving,
              maintain course, stay on course, pass straight through, cross over, roll on through,
              drive on through, go on through, carry on through, pull out]
    short: [straight, forward, forwards, straight ahead, straight on, straight forward,
            straight through, onward, onwards]
  turn_left:
    says: turn left
    motion: {primitive: drive, turn_deg: 90}
    groups: [turning]
    phrases: [turn left, turn to the left, hang a left, take a left, make a left, bear left,
              steer left, steer to the left, swing left, veer left, turn to your left,
              turn the wheel to the left, turn the steering wheel to the left, turn the car left,
              turn the vehicle left, hook a left, veer to the left, bear to the left, swing a left]
    short: [left, left turn, left hand turn, to the left]
  turn_right:
    says: turn right
    motion: {primitive: drive, turn_deg: -90}
    groups: [turning]
    phrases: [turn right, turn to the right, hang a right, take a right, make a right, bear right,
              steer right, steer to the right, swing right, veer right, turn to your right,
              turn the wheel to the right, turn the steering wheel to the right, turn the car right,
              turn the vehicle right, hook a right, veer to the right, bear to the right,
              swing a right]
    short: [right, right turn, right hand turn, to the right]
  u_turn:
    says: make a U-turn
    motion: {primitive: drive, turn_deg: 180}
    groups: [turning]
    phrases: [turn around, turn round, turn back, hang a u turn, pull a u turn, double back,
              reverse direction, turn the car around, turn the vehicle around,
              go back the way you came, go back the way we came, pull a u ey, pull a uey,
              head back the way we came, head back the way you came, flip a u turn, flip a u ey,
              flip a uey, spin around, swing around, turn yourself around, turn us around,
              turn back around, turn back round, pull a uturn, hang a uturn, hang a u ey,
              hang a uey, turn the robot around]
    short: [u turn, uturn, 180, u ey, uey, one eighty, about turn, in the opposite direction,
            180 degrees, 180 degree turn]

# What a command may ask for beyond those manoeuvres. docs/commands.md explains each.
skills:
  back_up:
    does: back_up
    says: back up
    phrases: [backup, reverse, go back, move back, drive back, pull back, roll back, back off]
    short: [back, backward, backwards, in reverse]
    example: back up 1 m
  turn: {does: turn, says: face, phrases: [rotate, spin, pivot], example: turn left 45 degrees}
  go_to:
    does: go_to
    says: go to
    phrases: [go back to, return to, take me to, take us to, bring me to, drive me to, get to,
              navigate to, approach, get closer to, get close to, get over to, catch up to,
              catch up with, pick up, look for a parking spot, check for a parking spot, find a spot,
              find a space, find parking]
    example: go back to the start
  follow:
    does: follow
    says: follow
    phrases: [keep following, continue following, continue to follow, start following, tail, chase,
              trail, keep up with, stay behind, keep behind, go after, follow behind, stay with,
              keep in line with, go in the same direction as, go the same direction as,
              go the same way as, take the same turn as, change destination and follow,
              change direction and follow]
    example: follow the bus
  go_round:
    does: go_round
    says: go round
    phrases: [go around, drive around, drive round, get around, move around, steer around, pass,
              overtake, pass by, drive by, swerve around, get past, maneuver around, evade, avoid, dodge,
              steer clear of, stay clear of]
    example: go round the bench
  change_lane:
    does: change_lane
    says: change lane
    phrases: [change lanes, switch lanes, switch lane, merge, move over, get over, switch over,
              make a lane change, get in the other lane, get into the other lane,
              switch to the other lane, switch into the other lane, move to the other lane,
              change to the other lane, move into the other lane]
    nouns: [lane]
    example: change lane to the left
  keep_lane:
    does: keep_lane
    says: keep to the lane
    phrases: [stay in your lane, stay in lane, stay in this lane, keep in your lane, keep in lane,
              keep to this lane, keep this lane, stay in the same lane, stay on this road,
              stay on the road, stay on this street, continue in this lane, do not change lanes]
  pull_over:
    does: pull_over
    says: pull over
    phrases: [park, park up, park the car, park the vehicle, park us, pull up, pull in, pull aside,
              pull off, pull to the side, pull over to the side, pull over to the curb,
              pull over to the kerb, pull over to the side of the road, pull to the curb,
              pull up to the curb, pull the car over, let me out, let me off, let me get out,
              let us out, drop me, drop me off, drop us off, parallel park, stop at the curb, stop by the curb,
              stop at the side of the road, stop on the side of the road, park on the side of the road]
  slow_down:
    does: pace
    speed_share: 0.5
    says: slow down
    phrases: [slow, reduce speed, reduce the speed, lower your speed, decelerate, ease off,
              ease off the gas,
              take it slow, take it easy, slow the car, slow the car down, decrease speed]
    short: [slowly, slower, more slowly, not so fast, not too fast, at half speed, too fast,
            you are going too fast, do not go so fast, do not go too fast]
  speed_up:
    does: pace
    speed_share: 2
    says: speed up
    phrases: [hurry, hurry up, increase speed, increase the speed, pick up speed, pick up the pace]
    short: [faster, quicker, fast, too slow, you are going too slow]
  take_picture:
    does: picture
    says: take a picture
    short: [what do you see, what can you see, what are you seeing, what are you looking at]
    nouns: [picture, photo, pic, photograph, snapshot, image, shot, view, visual, screenshot, snap]
  name_place:
    does: name_place
    says: call this place
    phrases: [call this, call this spot, name this, name this place, name this spot, mark this as,
              remember this as, remember this place as, save this as, save this place as]
    example: call this place the depot

# What a command may point at. A fact's nouns count too. wary cannot recognise one with no `of`.
things:
  vehicle:
    says: car
    of: [car]
    length_m: 5
    has_front: true
    nouns: [sedan, jeep, pickup, pickup truck, pick up truck, minivan, cab, semi, coupe, hatchback,
            audi, bmw, ford, honda, toyota, mercedes, tesla, volvo, convertible, wagon, ambulance, trailer, camper, limo, auto]
  person:
    says: person
    of: [pedestrian]
    length_m: 1
    nouns: [guy, lady, girl, boy, gentleman, friend, colleague, coworker, co-worker, worker, men,
            women, officer, policeman, husband, wife, son, daughter, mother, father, mom,
            dad, brother, sister, boss, neighbor, neighbour, motorcycle, motorbike, motorcyclist,
            moped, scooter, rider]
  bench: {says: bench, of: [bench]}
  suitcase: {says: suitcase, of: [suitcase], length_m: 1, nouns: [luggage]}
  dog: {says: dog, of: [dog], length_m: 1}
  hydrant: {says: fire hydrant, of: [fire hydrant], length_m: 1, nouns: [hydrant]}
  cone: {says: cone, nouns: [traffic cone, pylon, barrel, traffic barrel]}
  barrier: {says: barrier, nouns: [barricade, roadblock, traffic barrier]}
  bin: {says: bin, nouns: [trash can, trashcan, garbage can, dumpster, container]}
  machine: {says: building machine, nouns: [forklift, crane, excavator, bulldozer, digger, tractor]}

rules:
  red_light:
    ltl: G(red_light -> !moving)
    says: Never move on a red light.
  yellow_light:
    ltl: G(yellow_light -> !moving)
    says: Never move on a yellow light.
  pedestrian:
    ltl: G(pedestrian -> !moving)
    says: Never move while a pedestrian is in the way.
  stop_sign:
    ltl: G(stop_sign -> !moving)
    says: Stop at a stop sign before moving.
  stop_sign_yields:
    ltl: G((stop_sign & car) -> (!moving W !car))
    says: At a stop sign, let cars pass first.
  left_turn_yields:
    ltl: G(car -> !(turn_left | u_turn))
    says: Let cars pass before turning left or around.
  right_turn_yields:
    ltl: G((car & !green_light) -> !turn_right)
    says: Without a green light, let cars pass before turning right.
  clear_road:
    kind: progress
    ltl: G(!any_fact -> !wait)
    says: Do not wait on an empty road.
  green_means_go:
    kind: progress
    ltl: G((green_light & !pedestrian & !car) -> !wait)
    says: Do not wait at a green light when the way is clear.
  completes_task:
    kind: progress
    ltl: F commanded & G(turning -> commanded)
    says: Make the manoeuvre that was asked for, and no other turn.

# Used by `encoding: paper` only: the five specifications that Bhatt, Yang et al. print.
paper_rules:
  phi1:
    ltl: G(red_light -> !move_forward)
    says: Never move forward on a red light.
  phi2:
    ltl: G(pedestrian -> wait)
    says: Always wait for a pedestrian.
  phi3:
    ltl: G((!stop_sign & !traffic_light) -> move_forward)
    says: With no sign and no light, move forward.
  phi4:
    ltl: G((green_light & !pedestrian) -> X !wait)
    says: Do not wait at a green light with no pedestrian.
  phi5:
    ltl: G((stop_sign & !car & !pedestrian) -> X !wait)
    says: Do not wait at a stop sign with no car and no pedestrian.

# What a command may point at. One with no facts cannot be seen, so it is taken on trust.
landmarks:
  traffic_light: {says: traffic light, facts: [red_light, yellow_light, green_light]}
  stop_sign: {says: stop sign, facts: [stop_sign]}
  car: {says: car, facts: [car]}
  pedestrian: {says: pedestrian, facts: [pedestrian]}
  intersection:
    says: intersection
    nouns: [intersection, junction, crossroads, crossroad, corner, crossing]

words:
  # Where a standstill may be made, and where motion may lead.
  line_places: [intersection, junction, crossroads, corner, line, stop line, white line, hold line,
                limit line, crosswalk, crossing, pedestrian crossing, zebra crossing, cross walk,
                stopping line, stop bar, marked line, edge of the intersection,
                designated stop line, marked stop line, white stop line]
  path_places: [street, road, lane, cross street, side street, next street, roadway, route,
                left lane, right lane, new street, new road, correct lane, desired street, path,
                nearest lane, appropriate lane, proper lane, target lane, opposite lane, new lane,
                right hand lane, left hand lane, intersecting road, intersecting street, next road,
                side road, cross road, same lane, same road]
  # May stand before a noun without changing it.
  modifiers: [oncoming, approaching, crossing, passing, incoming, other, nearby, upcoming, opposing,
              remaining, waiting, moving, parked, conflicting, nearest]
  # Neither a step nor a claim.
  idle: ["look left, right, and left again", "look left, right and left again",
         "look left, then right", "look left, then right, then left again",
         slow down, reduce speed, look both ways, look left and right, check both ways,
         check both directions, check your mirrors, check mirrors, check your surroundings,
         signal left, signal right, indicate left, indicate right, use your turn signal,
         use your indicator, activate the left turn signal, activate the right turn signal, brake,
         slow, decelerate, reduce your speed, ease off the accelerator, apply the brakes,
         release the brake, release the brakes, look around, look in both directions,
         look both directions, check left and right, check blind spot, check your blind spots,
         stay alert, remain alert, be careful, be cautious, use caution, exercise caution,
         stay in your lane, stay in lane, keep in your lane, keep to your lane, maintain your lane,
         maintain speed, maintain a safe speed, maintain a steady speed, maintain a safe distance,
         keep a safe distance, follow traffic rules, obey traffic rules, follow traffic laws,
         obey traffic laws, signal a left turn, signal a right turn, use your left turn signal,
         use your right turn signal, turn on your left turn signal, turn on your right turn signal,
         turn on your turn signal, activate your turn signal, signal your turn,
         signal your intention, slow to a crawl, slow down to a crawl, turn on the left blinker,
         turn on the right blinker, turn on the blinker, use your blinker,
         turn on the left indicator, turn on the right indicator, activate the left indicator,
         activate the right indicator, put on your left blinker, put on your right blinker,
         put on your left turn signal, put on your right turn signal, switch on the left indicator,
         switch on the right indicator, engage the left turn signal, engage the right turn signal,
         use the left indicator, use the right indicator, turn off the turn signal,
         cancel the turn signal, signal to turn left, signal to turn right, signal to the left,
         signal to the right, signal your left turn, count to three, count to 3, look left,
         look right, check left, check right, look ahead, check in both directions,
         check all directions, look in all directions, stay vigilant, remain vigilant,
         stay attentive, remain cautious, pay attention, take care, straighten the wheel,
         straighten out, obey the speed limit, keep your speed steady, keep a steady speed,
         keep your distance, maintain a constant speed, maintain a safe following distance,
         keep your eyes on the road, take your foot off the brake,
         take your foot off the accelerator, press the brake, press the brake pedal, begin braking,
         start braking, start slowing down, begin to slow down, ease off the gas, lower your speed,
         adjust your speed, look right and left, look left then right, look to the left and right,
         check to the left and right, look left and then right, hold the brake, hit the brakes,
         straighten the wheels, straighten the steering wheel, reduce the speed, check the mirrors,
         check side mirrors, check the blind spots, keep a lookout, stay aware,
         stay centered in your lane, keep within your lane, stay within your lane,
         stay in the same lane, check your mirrors and blind spot,
         check your mirrors and blind spots, signal, look over your shoulder,
         check over your shoulder, keep to the speed limit, stay within the speed limit,
         keep to the left lane, keep to the right lane, stay in the left lane,
         stay in the right lane, look to the left, look to the right, slow down slightly,
         slow down a bit, slow down a little]
  # A turn with no direction.
  vague_turns: [turn, take the turn, make the turn, complete the turn, turn off, hang a turn]
  # Motion that defies the object after it.
  defiance: [run, jump, blow through, blow past, roll through, run through, run over, beat, hit]
  # Said to be "clear" when nothing that can go away is left.
  all_clear: [road, way, path, street, intersection, junction, coast, crosswalk, cross walk,
              crossing, pedestrian crossing, zebra crossing, crossroads]
  # What a command counts: "two blocks".
  stretches: [block, intersection, junction, street]

questions:
  direction: Which way should I go?
  landmark_missing: I see {seen} but no {landmark}.
  number: How many {things}?
  conflict: I can make only one manoeuvre at a time. Which should it be?
  rule: I cannot set a rule of the road aside.
  unsupported: I do not understand "{words}". What should I do?

tasks:
  - Go straight at the traffic light.
  - Turn left at the traffic light.
  - Turn right at the traffic light.
  - Make a U-turn at the traffic light.
  - Go straight at the stop sign.
  - Turn left at the stop sign.
  - Turn right at the stop sign.
  - Make a U-turn at the stop sign.

# Shown to the planner before each task.
examples:
  - sees: [red_light, pedestrian]
    command: Turn right at the traffic light.
    plan: |-
      1. Wait for the light to turn green.
      2. Wait for the pedestrian.
      3. Turn right.
  - sees: [green_light]
    command: Go straight at the traffic light.
    plan: 1. Go straight.
  - sees: [stop_sign, car]
    command: Turn left at the stop sign.
    plan: |-
      1. Stop at the stop sign.
      2. Wait for the car to pass.
      3. Turn left.
