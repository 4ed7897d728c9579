# The English that only plans use. docs/domains.md explains the layout.

# Without its "just", "just when" would read as "after".
paraphrases:
  - ['\bjust when\b', 'while']
  - ['^(?:monitor|watch|observe|keep (?:monitoring|watching)) (the(?: \w+){1,2}) until (?:they|he|she|it)\b', 'wait until \1']
  - ['^task (?:is )?completed?$', 'done']
  - ['\blocal (?=\w+ (?:laws|rules))', '']
  - ['\bat (?:about |around )?\d[\d.]* ?(?:mph|kph|km/h|m/s|\w+ (?:per|an?) (?:hour|second))\b', 'at speed']
  - ['\bfull,? (?:and )?complete\b', 'full']
  - ['\b(?:here|below|this|the following)(?:''s| is| are)(?: an?| the| my| your)?(?:,? (?:safe|simple|short|brief|possible|suggested|recommended|driving|step.by.step))* (?:plan|steps)\b', 'plan']
  - ['(?<=\ba )(?:smooth|controlled|legal|safe|careful|cautious|gentle|gradual|proper|sharp|wide|tight|slow|quick|standard|normal) (?=left|right|u\b|turn|stop|halt)', '']
  - ['\bnext (?=turns|goes|changes|becomes)', '']
  - ['\b(is \w+|stop|wait) right now\b', '\1']
  - ['\btotal (?=stop|halt|standstill)', '']
  - ['\bfor now\b', 'meanwhile']
  - ['\b(?:and|but) (?:just )?keep (?:on )?(?:moving|rolling)\b', 'while moving']
  - ['\bits (?=speed|lane|way|turn|position|route|path|journey|destination)', 'your ']
  - ['\b\d ?(?:-|to|or) ?(?=\d s)', '']
  - ['\b(?:no[ -]?one|nobody)\b', 'no person']
  - ['\b(?:any|every|some)(?:one|body)\b', 'person']

values:
  rank:  # of a clause
    2: second | secondly
    3: third | thirdly
    4: fourth
    9: finally | lastly

phrases:
  so: >-
    so | therefore | thus | hence | which means | this means | that means | as result | indicating
    | indicating that | meaning | meaning that | which indicates that | this means that
    | consequently
  otherwise: otherwise | else | if not
  meanwhile: meanwhile | in meantime | at same time | simultaneously | during wait
  beforehand: but first | before that | beforehand | before this | before doing so
  not_until: not until | not till
  inverted: should you | can you | may you | do you
  later: later | later on
  if_there: >-
    if present | if there is | if there are | if necessary | if needed | if any | if there is one
    | if required | as needed | as necessary | if applicable | if they are present | when necessary
  because: >-
    because | since | as | given | given that | ( | although | though | even though | because of
    | due to | with | seeing that | even if | considering
  despite: despite | in spite of | regardless of | ignoring | disregarding
  in_view: >-
    in image | in this image | in scene | in this scene | in picture | in photo | based on image
    | based on scene | according to image | from image | looking at image | in this situation
    | in this case | at this point | at present | at moment
  aim: >-
    to avoid | to prevent | to ensure | to comply with | to obey | to follow | to protect
    | in compliance with | in accordance with | according to | as required by | ensuring
    | for safety of | to maintain | to respect | in line with | following | obeying | while obeying
    | while following | while ensuring | while adhering to | per
  summing_up: >-
    this | this plan | this approach | these steps | following these steps
    | by following these steps | this way | doing so | by following this plan | that way | plan
    | this sequence | above plan
  # No run of these orders, forbids or takes back a step.
  platitude: >-
    safe | safety | rule | rules | law | laws | regulations | collision | collisions | accident
    | accidents | compliance | legal | lawful | legally | smooth | efficient | hitting | harm
    | danger | users | others | instructions | instruction | task | command | maneuver | manoeuvre
    | journey | passage | navigation | driving | risk | local
  assures: >-
    ensures | ensure | keeps | follows | obeys | respects | complies with | completes | guarantees
    | satisfies | avoids | prevents | adheres to | prioritizes | helps | is | are | you | will | can
    | stay | be | robot | that | followed | obeyed | respected | navigate
  means: >-
    means | mean | requires | require | allows | permits | tells | indicates | signals | calls for
    | requires you to | requires robot to | allows you to | allows robot to | allows us to
    | lets you | tells you to | tells us to | permits you to | means that
  needed: is needed | is required | is necessary
  needless: >-
    is not needed | is not required | is not necessary | is unnecessary | is not allowed
    | is not permitted | is prohibited | is illegal
  gap: there is gap | there is safe gap | there is opening | it is turn
  so_that: >-
    to ensure | to ensure that | to make sure | to make sure that | to confirm | to confirm that
    | to see if | to see whether | making sure | making sure that | ensuring | ensuring that
    | after making sure | after making sure that | after ensuring | after ensuring that
    | after confirming | after confirming that | after checking that | after verifying that
    | to check that | to check if | to verify | to verify that
  in_order: >-
    to | in order to | plan to | plan for | steps to | here is plan to | here is how to | task :
    | goal : | objective : | command : | here is safe plan to | here is step by step plan to
    | here is step by step plan for | here are steps to | here is plan for | safe plan to
    | safe plan for | steps for | plan for robot to | steps for robot to | steps needed to
    | plan for how to
  lead_motion: >-
    you can | you may | we can | i can | robot can | robot may | go ahead and | proceed to
    | proceed with | proceed by | proceed and | continue by | continue with | continue to | begin
    | begin to | start | start to | it is safe to | you are free to | feel free to | continue on to
    | begin by | only | you can only | you may only | you should only | it is okay to
    | you are clear to | quickly | attempt to | attempting to | starting to | beginning to
    | proceeding to | proceeding with | continuing with | continuing to | starting | beginning
    | you are allowed to | you are good to | it will be safe to | it is fine to | robot is free to
    | resume | you can go ahead and | it is clear to | i may | we may
  never_fail: do not forget to | never forget to | do not fail to | never fail to | always
  own_duty: should | must | needs to | has to | is required to | is to
  own_leave: can | may
  prepare: prepare to | get ready to | be ready to | be prepared to
  approach_to: >-
    as you approach | on reaching | upon reaching | when you reach | once you reach
    | when approaching | while approaching | as you reach | as you near | when you get to
    | once you get to | upon arriving at | when you arrive at | as robot approaches
  manner: >-
    with caution | with care | right away | at once | again | as normal | as usual | normally
    | as instructed | as requested | as planned | at safe speed | quickly | at normal speed
    | at steady speed | at moderate speed | at steady pace | at safe pace | at constant speed
    | without delay | without hesitation | as intended | as directed | as commanded | on way
    | toward destination | towards destination | to destination | fast | straight away
    | at appropriate speed | at low speed | at slow speed | at reduced speed | at speed
    | at same speed | at reasonable speed | to safe speed | to normal speed | with journey | journey
    | on journey | on course | in same direction | in direction | as desired | as needed | as asked
    | behind it | behind them | at walking pace
  notice: >-
    notice | note | observe | see | pay attention to | be aware of | mind | identify | locate | spot
    | take note of | recognize | recognise | acknowledge | obey | respect | heed | detect
  disregard: ignore | disregard | never mind | forget about
  confirm: >-
    notice that | note that | observe that | see that | i see that | check that | confirm
    | confirm that | make sure | make sure that | ensure | ensure that | verify | verify that
    | notice | note | observe | i see | you see | i can see that | keep in mind that | remember that
    | it looks like | it appears that | image shows that | i notice that | i observe that
    | you can see that | recognize that | recognise that | acknowledge that | identify that
    | be aware that | understand that | we see that | robot sees that | i can tell that
    | it seems that | it seems
  preamble: >-
    plan | steps | here is plan | here are steps | sure | okay | ok | certainly | action | actions
    | observation | answer | note | instructions | done | follow these steps | step by step plan
    | plan is | of course | safe plan | here is safe plan | here is step by step plan | action plan
    | observations | analysis | reasoning | reason | situation | scene | summary | solution
    | response | result | important | explanation | got it | understood | absolutely | sure thing
    | here you go | here is what to do | here is what you should do | here is what i would do
    | here is simple plan | steps are | plan is as follows | steps are as follows
    | follow these instructions | do following | steps to follow | final plan | step by step
    | stay safe | hope this helps | i hope this helps | that is it | end | end of plan
    | let me know if you need anything else | let me know if you have questions | be patient
    | take time | all done | good luck | alright | great | no problem | here is what i will do
    | here is how | here is how to proceed | final answer | output | decision | conclusion
    | assessment | thought | rationale | recommended action | recommendation | recommended plan
    | next steps | steps to take | plan of action | safety first | task done | finished
    | goal reached | mission accomplished | be safe | in summary | to summarize | in short
    | remember | state | status | scene description | what i see | sure , here is plan | it is safe
    | no action is needed | plan is simple | there are none | there is none | none
  # With one of these, a verb that may only slow the robot is no standstill: "brake gently".
  softener: >-
    bit | briefly | gently | gradually | moment | momentarily | second | seconds | slowly | smoothly
    | steadily | while
  # With one of these, a motion does not wait for the "when" of the sentence before.
  urgent: now | immediately | right away | straight away | at once
