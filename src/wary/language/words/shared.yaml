# The English that plans and commands share. docs/domains.md explains the layout.

# Dropped wherever they stand, so each must be unable to change a step or its place in the order.
fillers: >-
  a | all | already | also | an | any | attentively | brief | calmly | carefully | cautiously
  | clearly | complete | completely | confidently | current | currently | definitely | directly
  | entirely | firmly | full | fully | gently | gradually | immediately | just | kindly | my | now
  | our | patiently | please | promptly | properly | quietly | safely | simply | slowly | smoothly
  | steadily | successfully | the | thoroughly | totally | your

values:
  unit:  # in metres
    1.0: m | meter | meters | metre | metres
    0.01: cm | centimeters | centimetres | centimeter | centimetre
    0.3048: ft | foot | feet
    0.9144: yd | yds | yard | yards
    1000.0: km | kilometer | kilometers | kilometre | kilometres
    1609.344: mile | miles
    0.0254: inch | inches
    0.001: millimeters | millimetres

phrases:
  comma: ", | ( | )"
  colon: ":"
  and: and | as well as
  or: or | nor
  but: but | however | yet
  instead: "instead"
  then: >-
    then | next | after that | afterwards | afterward | finally | lastly | only then | second
    | secondly | third | thirdly | subsequently | followed by | after which | thereafter
    | following that | after this | at which point | once that is done | fourth | when it does
    | once it does | when that happens | once that happens | after doing so | and only then
    | at that point | when done | once done | when finished | after that is done | once this is done
    | from there | and after that | after it does | as soon as it does
  first: >-
    first | firstly | initially | first of | to start | to begin | to begin with | to start with
  after: >-
    after | once | as soon as | only after | only once | upon | having | not before
    | though not before
  when: when | only when
  before: before | prior to
  until: until | till | til
  by: "by"
  unless: "unless"
  while: while | whilst | as long as | for as long as | during | so long as
  if: if | only if | provided | provided that | in case
  anyway: anyway | regardless | no matter what
  purpose: >-
    for safety | to be safe | to ensure safety | to stay safe | to avoid collision
    | to avoid accident | to avoid collisions | to avoid accidents | as required
    | as required by law | by law | as precaution | to reach destination | to task | to plan
  unblocked: nothing is blocking | nothing blocks | nothing is on | there is nothing on
  relative: who is | who are | that is | that are | which is | which are
  has_priority: has priority | have priority | arrived first | got there first | was there first
  at_least: at least | about | around | approximately | roughly | count of
  is_safe: >-
    it is safe | it is safe to proceed | it is safe to go | it is safe to do so | it is safe to turn
    | it is safe to continue
  when_safe: >-
    when safe | when it is safe | if safe | if it is safe | once it is safe | once safe
    | when it is safe to do so | once it is safe to do so | if it is safe to do so
    | when it is safe to proceed | once it is safe to proceed | when safe to do so
    | when it is safe to go | when it is safe to turn | once it is safe to turn
    | as soon as it is safe | only when it is safe | only when safe | only if it is safe
    | if it is safe to proceed | once it is safe to go | when appropriate | when possible
    | when ready | when able | if safe to do so | once safe to do so | when it becomes safe
    | as soon as it is safe to do so | only when it is safe to do so | if there is none
    | if there are none | if none | if so | if nothing is there
  without: without | instead of | rather than
  lead: >-
    you | we | i | robot | you should | you must | you need to | you have to | you will | i will
    | i should | i must | i need to | i would | we will | we should | we must | we need to | let us
    | robot should | robot must | robot will | robot needs to | make sure to | make sure you
    | be sure to | remember to | robot has to | you will need to | you will have to | i have to
    | i am going to | we have to | you are required to | it is important to | it is necessary to
    | make sure that you | ensure you | ensure that you | you ought to | you are to | i shall
    | we shall | robot shall | you shall | we are going to | you want to | you will want to
    | it is best to | it is essential to | it is crucial to | you would | we would | robot is to
    | robot would | i am to | it is mandatory to | safest action is to | best action is to
    | correct action is to | plan is to | next step is to | first step is to | it is safest to
    | it is safer to | it is wise to | it is advisable to | it is required to | safest thing is to
    | safest option is to | you had better | i am required to
  have: have | has | you have | we have | i have | robot has | you are | we are
  not: >-
    do not | not | never | avoid | refrain from | no need to | there is no need to | do not need to
    | you can not | can not | does not | no | you do not have to | do not have to | you must not
    | you should not | you need not | i will not | we will not | must not | should not | skip
    | do not bother to | do not bother | it is not necessary to | robot should not | robot must not
    | there is no reason to | no reason to | do not even | there is no point in | no point in
    | you do not need to | i do not need to | we do not need to | there is no requirement to
    | do not try to | do not attempt to | never try to | you may not | robot can not | i can not
    | we can not | i must not | we must not | i should not | we should not | it is not safe to
    | it is unsafe to | you are not allowed to | robot does not need to | robot may not
    | robot will not
  next_in_turn: "then"
  at: at | before | behind | in front of | by | near | right at | short of
  through: >-
    through | across | into | onto | on to | past | along | down | on | over | in | toward | towards
    | to
  "on": "on"
  in_place: here | there | in place | where you are
  to: "to"
  from: "from"
  for: "for"
  briefly: >-
    briefly | for moment | moment | for while | for bit | for few seconds | here | there
    | until it is safe | until safe | until it is safe to proceed | for turn | for couple of seconds
    | few seconds | for several seconds | momentarily | for second | for short time
  seconds: second | seconds | s | sec | secs
  exists: >-
    there is | there are | i see | you see | we see | i can see | you can see | robot sees | it is
    | i notice | i observe | there is still | there are still | you get | you have | we have
    | i have | image shows | scene shows | there appears to be | picture shows | i detect
    | robot detects | we can see | we are facing | you are facing | i am facing | robot is facing
    | you are approaching | we are approaching | i am approaching | robot is approaching
    | you are at | we are at | i am at | robot is at | camera shows | camera sees | robot has
    | robot can see | there seems to be | scene contains | image contains | i spot | we notice
    | seeing
  exists_not: >-
    there is no | there are no | no | i see no | you see no | i do not see | i can not see
    | there is not | there are not | there is neither | no more | there are no more
    | there is no more | there is no longer | neither | there does not appear to be | robot sees no
    | we see no | i detect no | you do not see | we do not see
  anything: >-
    obstacle | obstacles | other obstacles | hazard | hazards | potential hazards | surroundings
    | area | scene | situation | environment | obstructions | other hazards | potential obstacles
    | dangers | conditions | changes
  be: >-
    is | are | be | is still | are still | shows | show | is showing | remains | stays | looks
    | appears | has been | appears to be | stay | remain
  be_not: is not | are not | is no longer | are no longer | no longer be | is not yet
  here: >-
    ahead | up ahead | in front | in front of you | in front of us | in front of me | present
    | visible | there | here | nearby | in sight | in view | detected | in way | in path | in scene
    | in image | coming | on | lit | showing | in front of robot | in picture | in photo | in area
    | around | remain | remaining | ahead of you | ahead of us | coming other way
    | coming toward you | coming towards you
  to_one_side: >-
    from left | from right | on left | on right | from opposite direction | in opposite direction
    | in either direction | from either direction | in both directions | from side
    | from other direction | from other side | from both directions | from both sides
  in_front: in front of you | in front of us | in front of robot | ahead of you
  this: upcoming | nearby | this | same
  underway: >-
    crossing | approaching | passing | walking | waiting | walking across | standing | moving
    | still crossing | about to cross | trying to cross | waiting to cross | driving | blocking
    | passing through | entering | running
  gone: >-
    gone | clear | out of way | out of path | away | absent | past | across | done crossing
    | finished crossing | clear of | out of | off | on other side | no longer there | done
    | no longer in way | no longer present | no longer visible | out of sight | finished | through
    | on other side of | on far side of | on far side | well out of way
  has_gone: >-
    passed | crossed | cleared | gone | left | gone by | gone past | gone away | moved away
    | moved on | moved out of way | passed by | finished crossing | exited | passed through
    | driven past | driven by | gone through | disappeared
  clear: clear | empty | free
  is_clear: >-
    it is clear | clear | nothing is coming | nothing is in way | there is nothing coming
    | there is nothing in way | everything is clear | there are no obstacles | there is no obstacle
    | no obstacles | there are no hazards | there is nothing ahead | nothing is ahead
    | nothing is blocking way | nothing blocks way | there are no obstacles ahead
    | there are no obstructions | it is clear to go | it is clear to proceed | no hazards
    | no hazards detected | no obstacles detected | no obstacles ahead | no obstacles are present
    | there are no obstacles in way | there are no obstacles in path
  again: again | yet
  have_not: has not | have not | has not yet | have not yet
  clears: clear | clears | has cleared | clear up
  gap_in: gap in | safe gap in | break in | opening in
  time: time | enough time | room | space
  both: "both"
  of: "of"
  it: it | they | them | he | she | him | her
  about: for | by | about | for about | another | for another | roughly

verbs:
  go: go | move | drive | proceed | continue | head | travel | keep heading | continue heading
  # Motion in a plan, but too little to act on as a command.
  creep: >-
    roll | creep | inch | edge | hurry | rush | speed up | enter | rush through | hurry through
    | speed through | roll on
  glance: >-
    check | check for | watch | watch for | watch out for | look for | look out for | look at | scan
    | scan for | monitor | keep eye on | keep eye out for | assess | be mindful of | be cautious of
    | be careful of | be alert for | keep watch for | keep lookout for | stay alert for
    | remain alert for | be on lookout for | stay aware of | remain aware of | survey | inspect
    | evaluate | double check | double check for | recheck | check again for | keep watching
    | keep checking | keep checking for | continue to monitor | continue monitoring
    | keep monitoring | remain vigilant for | look left for | look right for | look to left for
    | look to right for | check left for | check right for | look around for
  inquire: >-
    check if | check whether | see if | see whether | determine if | determine whether
    | check to see if
  make: >-
    make | take | execute | perform | do | initiate | attempt | begin | start | finish | carry out
    | commence
  approach: >-
    approach | drive up to | pull up to | move up to | go up to | roll up to | creep up to
    | come up to | pull up at
  await: >-
    yield to | give way to | await | wait on | give priority to | yield for | give precedence to
    | defer to
  yield: yield | give way
  give: "give"
  outlast: wait out | sit out | wait through | sit through
  let: let | allow
  become: >-
    turn | go | become | change to | switch to | turn to | come | turn back to | show | be
    | switch back to | change back to | go back to | cycle to | flip to | cycle back to | return to
    | change over to | display | indicate | give
  change: change | switch | end | go off | turn off | clear
  appear: appear | come on | show
  # Going by takes time: "after X passes" it is gone, but "while X passes" it is there.
  pass: >-
    pass | go by | go past | pass by | leave | walk by | walk past | drive by | drive past
    | get across | exit | go first | pass first | move past | get past
  # These take so long that "when X crosses" may mean "while".
  traverse: >-
    cross | pass through | go through | walk across | go | get through | drive through
    | come through | move through
  # With no object, these may be the start of a crossing: "steps off".
  vacate: step off | get off | get out of | move out of | step out of | walk out of
  vanish: >-
    clear | go away | move away | move on | move out of way | get out of way | finish crossing
    | finish passing | disappear | clear out | finish | walk away | drive away | drive off
    | move off | reach other side | get to other side | move out of path | get clear
    | reach other side of | get to other side of | finish walking across | make it across
    | make it to other side | cross over | move aside | step aside | step away | pass out of way
    | walk off
