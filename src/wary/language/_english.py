"""The English that all domains share. A domain file adds its own nouns and verbs."""

import re

# Dropped wherever they stand, so each must be unable to change a step or its place in the order.
FILLERS = frozenset(
    re.split(
        r"\s+",
        """the a an any all your please kindly carefully slowly cautiously safely gently smoothly
        steadily fully completely complete full now just simply immediately currently already
        patiently directly also clearly promptly totally entirely calmly brief
        properly firmly attentively gradually confidently thoroughly successfully definitely
        quietly current my our""",
    )
)

# With one of these, a verb that may only slow the robot is no standstill: "brake gently".
SOFTENERS = frozenset(
    ["gently", "slowly", "smoothly", "steadily", "gradually", "briefly", "momentarily", "moment",
     "while", "bit", "second", "seconds"]
)  # fmt: skip

# Put in other words before the fillers go: without its "just", "just when" would read as "after".
PARAPHRASES = {
    r"\bjust when\b": "while",
    r"\bfull,? (?:and )?complete\b": "full",
    r"\b(?:here|below|this|the following)(?:'s| is| are)(?: an?| the| my| your)?"
    r"(?:,? (?:safe|simple|short|brief|possible|suggested|recommended|driving|step.by.step))*"
    r" (?:plan|steps)\b": "plan",
    r"(?<=\ba )(?:smooth|controlled|legal|safe|careful|cautious|gentle|gradual|proper|sharp|wide"
    r"|tight|slow|quick|standard|normal) (?=left|right|u\b|turn|stop|halt)": "",
    r"\bnext (?=turns|goes|changes|becomes)": "",
    r"\b(is \w+|stop|wait) right now\b": r"\1",
    r"\btotal (?=stop|halt|standstill)": "",
    r"\bfor now\b": "meanwhile",
    r"\b(?:and|but) (?:just )?keep (?:on )?(?:moving|rolling)\b": "while moving",
    r"\bits (?=speed|lane|way|turn|position|route|path|journey|destination)": "your ",
    r"\b\d ?(?:-|to|or) ?(?=\d s)": "",
    r"\b(?:no[ -]?one|nobody)\b": "no person",
    r"\b(?:any|every|some)(?:one|body)\b": "person",
}

# With one of these, a motion does not wait for the "when" of the sentence before.
URGENT = re.compile(r"\b(?:now|immediately|right away|straight away|at once)\b", re.I)

# Words that number a clause.
RANKS = {
    "second": 2,
    "secondly": 2,
    "third": 3,
    "thirdly": 3,
    "fourth": 4,
    "finally": 9,
    "lastly": 9,
}

_PHRASES = {
    # Between clauses
    "comma": ", | ( | )",
    "colon": ":",
    "and": "and | as well as",
    "or": "or | nor",
    "but": "but | however | yet",
    "so": """so | therefore | thus | hence | which means | this means | that means | as result
        | indicating | indicating that | meaning | meaning that | which indicates that
        | this means that | consequently""",
    "instead": "instead",
    "otherwise": "otherwise | else | if not",
    "meanwhile": "meanwhile | in meantime | at same time | simultaneously | during wait",
    "then": """then | next | after that | afterwards | afterward | finally | lastly | only then
        | second | secondly | third | thirdly | subsequently | followed by | after which
        | thereafter | following that | after this | at which point | once that is done | fourth
        | when it does | once it does | when that happens | once that happens | after doing so
        | and only then | at that point | when done | once done | when finished | after that is done
        | once this is done | from there | and after that | after it does | as soon as it does""",
    "first": """first | firstly | initially | first of | to start | to begin | to begin with
        | to start with""",
    "beforehand": "but first | before that | beforehand | before this | before doing so",
    # Before a subordinate clause
    "after": """after | once | as soon as | only after | only once | upon | having | not before
        | though not before""",
    "when": "when | only when",
    "before": "before | prior to",
    "until": "until | till | til",
    "not_until": "not until | not till",
    "inverted": "should you | can you | may you | do you",
    "by": "by",
    "later": "later | later on",
    "unless": "unless",
    "while": "while | whilst | as long as | for as long as | during | so long as",
    "if": "if | only if | provided | provided that | in case",
    "if_there": """if present | if there is | if there are | if necessary | if needed | if any
        | if there is one | if required | as needed | as necessary | if applicable
        | if they are present | when necessary""",
    "because": """because | since | as | given | given that | ( | although | though | even though
        | because of | due to | with | seeing that | even if | considering""",
    "despite": "despite | in spite of | regardless of | ignoring | disregarding",
    "anyway": "anyway | regardless | no matter what",
    "in_view": """in image | in this image | in scene | in this scene | in picture | in photo
        | based on image | based on scene | according to image | from image | looking at image
        | in this situation | in this case | at this point | at present | at moment""",
    "purpose": """for safety | to be safe | to ensure safety | to stay safe | to avoid collision
        | to avoid accident | to avoid collisions | to avoid accidents | as required
        | as required by law | by law | as precaution | to reach destination | to task | to plan""",
    "aim": """to avoid | to prevent | to ensure | to comply with | to obey | to follow | to protect
        | in compliance with | in accordance with | according to | as required by | ensuring
        | for safety of | to maintain | to respect | in line with | following | obeying
        | while obeying | while following | while ensuring | while adhering to | per""",
    "summing_up": """this | this plan | this approach | these steps | following these steps
        | by following these steps | this way | doing so | by following this plan | that way
        | plan | this sequence | above plan""",
    # No run of these orders, forbids or takes back a step.
    "platitude": """safe | safety | rule | rules | law | laws | regulations | collision | collisions
        | accident | accidents | compliance | legal | lawful | legally | smooth | efficient
        | hitting | harm | danger | users | others | instructions | instruction | task | command
        | maneuver | manoeuvre | journey | passage | navigation | driving | risk | local""",
    "assures": """ensures | ensure | keeps | follows | obeys | respects | complies with | completes
        | guarantees | satisfies | avoids | prevents | adheres to | prioritizes | helps | is | are
        | you | will | can | stay | be | robot | that | followed | obeyed | respected | navigate""",
    "means": """means | mean | requires | require | allows | permits | tells | indicates | signals
        | calls for | requires you to | requires robot to | allows you to | allows robot to
        | allows us to | lets you | tells you to | tells us to | permits you to | means that""",
    "needed": "is needed | is required | is necessary",
    "needless": """is not needed | is not required | is not necessary | is unnecessary
        | is not allowed | is not permitted | is prohibited | is illegal""",
    "unblocked": "nothing is blocking | nothing blocks | nothing is on | there is nothing on",
    "gap": "there is gap | there is safe gap | there is opening | it is turn",
    "relative": "who is | who are | that is | that are | which is | which are",
    "has_priority": """has right of way | have right of way | has priority | have priority
        | arrived first | got there first | was there first""",
    "at_least": "at least | about | around | approximately | roughly | count of",
    "so_that": """to ensure | to ensure that | to make sure | to make sure that | to confirm
        | to confirm that | to see if | to see whether | making sure | making sure that | ensuring
        | ensuring that | after making sure | after making sure that | after ensuring
        | after ensuring that | after confirming | after confirming that | after checking that
        | after verifying that | to check that | to check if | to verify | to verify that""",
    "is_safe": """it is safe | it is safe to proceed | it is safe to go | it is safe to do so
        | it is safe to turn | it is safe to continue""",
    "when_safe": """when safe | when it is safe | if safe | if it is safe | once it is safe
        | once safe | when it is safe to do so | once it is safe to do so | if it is safe to do so
        | when it is safe to proceed | once it is safe to proceed | when safe to do so
        | when it is safe to go | when it is safe to turn | once it is safe to turn
        | as soon as it is safe | only when it is safe | only when safe | only if it is safe
        | if it is safe to proceed | once it is safe to go | when appropriate | when possible
        | when ready | when able | if safe to do so | once safe to do so | when it becomes safe
        | as soon as it is safe to do so | only when it is safe to do so | if there is none
        | if there are none | if none | if so | if nothing is there""",
    "without": "without | instead of | rather than",
    "in_order": """to | in order to | plan to | plan for | steps to | here is plan to
        | here is how to | task : | goal : | objective : | command : | here is safe plan to
        | here is step by step plan to | here is step by step plan for | here are steps to
        | here is plan for | safe plan to | safe plan for | steps for | plan for robot to
        | steps for robot to | steps needed to | plan for how to""",
    # Before a verb
    "lead": """you | we | i | robot | you should | you must | you need to | you have to | you will
        | i will | i should | i must | i need to | i would | we will | we should | we must
        | we need to | let us | robot should | robot must | robot will | robot needs to
        | driver should | driver must | make sure to | make sure you | be sure to | remember to
        | driver | driver needs to | driver will | robot has to | you will need to
        | you will have to | i have to | i am going to | we have to | you are required to
        | it is important to | it is necessary to | make sure that you | ensure you
        | ensure that you | you ought to | you are to | i shall | we shall | robot shall | you shall
        | we are going to | you want to | you will want to | it is best to | it is essential to
        | it is crucial to | you would | we would | robot is to | robot would | i am to
        | it is mandatory to | safest action is to | best action is to
        | correct action is to | plan is to | next step is to | first step is to | it is safest to
        | it is safer to | it is wise to | it is advisable to | it is required to
        | safest thing is to | safest option is to | you had better | i am required to""",
    "lead_motion": """you can | you may | we can | i can | robot can | robot may | go ahead and
        | proceed to | proceed with | proceed by | proceed and | continue by | continue with
        | continue to | begin | begin to | start | start to | it is safe to | you are free to
        | driver can | driver may | feel free to | continue on to | begin by | only | you can only
        | you may only | you should only | it is okay to | you are clear to | quickly | attempt to
        | attempting to | starting to | beginning to | proceeding to | proceeding with
        | continuing with | continuing to | starting | beginning | you are allowed to
        | you are good to | it will be safe to | it is fine to | robot is free to | resume
        | you can go ahead and | it is clear to | i may | we may""",
    "have": "have | has | you have | we have | i have | robot has | you are | we are",
    "not": """do not | not | never | avoid | refrain from | no need to | there is no need to
        | do not need to | you can not | can not | does not | no | you do not have to
        | do not have to | you must not | you should not | you need not | i will not | we will not
        | must not | should not | skip | do not bother to | do not bother | it is not necessary to
        | robot should not | robot must not | there is no reason to | no reason to | do not even
        | there is no point in | no point in | you do not need to | i do not need to
        | we do not need to | there is no requirement to | do not try to | do not attempt to
        | never try to | you may not | robot can not | i can not | we can not | i must not
        | we must not | i should not | we should not | it is not safe to | it is unsafe to
        | you are not allowed to | robot does not need to | robot may not | robot will not""",
    "never_fail": "do not forget to | never forget to | do not fail to | never fail to | always",
    "next_in_turn": "then",
    "own_duty": "should | must | needs to | has to | is required to | is to",
    "own_leave": "can | may",
    "prepare": "prepare to | get ready to | be ready to | be prepared to",
    "approach_to": """as you approach | on reaching | upon reaching | when you reach
        | once you reach | when approaching | while approaching | as you reach | as you near
        | when you get to | once you get to | upon arriving at | when you arrive at
        | as robot approaches""",
    # Around a verb
    "at": "at | before | behind | in front of | by | near | right at | short of",
    "through": """through | across | into | onto | on to | past | along | down | on | over
        | in | toward | towards | to""",
    "on": "on",
    "in_place": "here | there | in place | where you are",
    "to": "to",
    "from": "from",
    "for": "for",
    "manner": """with caution | with care | right away | at once | again | as normal | as usual
        | normally | as instructed | as requested | as planned | at safe speed | quickly
        | at normal speed | at steady speed | at moderate speed | at steady pace | at safe pace
        | at constant speed | without delay | without hesitation | as intended | as directed
        | as commanded | on way | toward destination | towards destination | to destination | fast
        | straight away | at appropriate speed | at low speed | at slow speed | at reduced speed
        | at speed limit | within speed limit | at speed | at same speed | at reasonable speed
        | to safe speed | to normal speed | with journey | journey | on journey | on course
        | in same direction | in direction | as desired | as needed | as asked | behind it
        | behind them | at walking pace""",
    "briefly": """briefly | for moment | moment | for while | for bit | for few seconds | here
        | there | until it is safe | until safe | until it is safe to proceed | for turn
        | for couple of seconds | few seconds | for several seconds | momentarily | for second
        | for short time""",
    "seconds": "second | seconds | s | sec | secs",
    # About the scene
    "exists": """there is | there are | i see | you see | we see | i can see | you can see
        | robot sees | it is | i notice | i observe | there is still | there are still | you get
        | you have | we have | i have | image shows | scene shows | there appears to be
        | picture shows | i detect | robot detects | we can see | we are facing | you are facing
        | i am facing | robot is facing | you are approaching | we are approaching
        | i am approaching | robot is approaching | you are at | we are at | i am at | robot is at
        | camera shows | camera sees | robot has | robot can see | there seems to be
        | scene contains | image contains | i spot | we notice | seeing""",
    "exists_not": """there is no | there are no | no | i see no | you see no | i do not see
        | i can not see | there is not | there are not | there is neither | no more
        | there are no more | there is no more | there is no longer | neither
        | there does not appear to be | robot sees no | we see no | i detect no | you do not see
        | we do not see""",
    "notice": """notice | note | observe | see | pay attention to | be aware of | mind | identify
        | locate | spot | take note of | recognize | recognise | acknowledge | obey | respect | heed
        | detect""",
    "disregard": "ignore | disregard | never mind | forget about",
    "confirm": """notice that | note that | observe that | see that | i see that | check that
        | confirm | confirm that | make sure | make sure that | ensure | ensure that | verify
        | verify that | notice | note | observe | i see | you see | i can see that
        | keep in mind that | remember that | it looks like | it appears that | image shows that
        | i notice that | i observe that | you can see that | recognize that | recognise that
        | acknowledge that | identify that | be aware that | understand that | we see that
        | robot sees that | i can tell that | it seems that | it seems""",
    "anything": """obstacle | obstacles | other obstacles | hazard | hazards | potential hazards
        | surroundings | area | scene | situation | environment | obstructions | other hazards
        | potential obstacles | dangers | conditions | changes""",
    "be": """is | are | be | is still | are still | shows | show | is showing | remains | stays
        | looks | appears | has been | appears to be | stay | remain""",
    "be_not": "is not | are not | is no longer | are no longer | no longer be | is not yet",
    "here": """ahead | up ahead | in front | in front of you | in front of us | in front of me
        | present | visible | there | here | nearby | in sight | in view | detected | in way
        | in path | in scene | in image | coming | on | lit | showing
        | in front of robot | in picture | in photo | in area | around | remain | remaining
        | ahead of you | ahead of us | coming other way | coming toward you | coming towards you""",
    "to_one_side": """from left | from right | on left | on right | from opposite direction
        | in opposite direction | in either direction | from either direction | in both directions
        | from side | from other direction | from other side | from both directions
        | from both sides""",
    "in_front": "in front of you | in front of us | in front of robot | ahead of you",
    "this": "upcoming | nearby | this | same",
    "underway": """crossing | approaching | passing | walking | waiting | walking across | standing
        | moving | still crossing | about to cross | trying to cross | waiting to cross | driving
        | blocking | passing through | entering | running""",
    "gone": """gone | clear | out of way | out of path | away | absent | past | across
        | done crossing | finished crossing | clear of | out of | off | on other side
        | no longer there | done | no longer in way | no longer present | no longer visible
        | out of sight | finished | through | on other side of | on far side of | on far side
        | well out of way""",
    "has_gone": """passed | crossed | cleared | gone | left | gone by | gone past | gone away
        | moved away | moved on | moved out of way | passed by | finished crossing | exited
        | passed through | driven past | driven by | gone through | disappeared""",
    "clear": "clear | empty | free",
    "is_clear": """it is clear | clear | nothing is coming | nothing is in way
        | there is nothing coming | there is nothing in way | everything is clear
        | there are no obstacles | there is no obstacle | no obstacles | there are no hazards
        | there is nothing ahead | nothing is ahead | nothing is blocking way | nothing blocks way
        | there are no obstacles ahead | there are no obstructions | it is clear to go
        | it is clear to proceed | no hazards | no hazards detected | no obstacles detected
        | no obstacles ahead | no obstacles are present | there are no obstacles in way
        | there are no obstacles in path""",
    "again": "again | yet",
    "have_not": "has not | have not | has not yet | have not yet",
    "clears": "clear | clears | has cleared | clear up",
    "gap_in": "gap in | safe gap in | break in | opening in",
    "time": "time | enough time | room | space",
    "both": "both",
    "of": "of",
    "it": "it | they | them | he | she | him | her",
    # Around a plan
    "preamble": """plan | steps | here is plan | here are steps | sure | okay | ok | certainly
        | action | actions | observation | answer | note | instructions | done | follow these steps
        | step by step plan | plan is | of course | safe plan | here is safe plan
        | here is step by step plan | action plan | driving plan | observations | analysis
        | reasoning | reason | situation | scene | summary | solution | response | result
        | important | explanation | got it | understood | absolutely | sure thing | here you go
        | here is what to do | here is what you should do | here is what i would do
        | here is simple plan | steps are | plan is as follows | steps are as follows
        | follow these instructions | do following | steps to follow | final plan | step by step
        | stay safe | hope this helps | i hope this helps | that is it | end | end of plan | task
        | let me know if you need anything else | let me know if you have questions | be patient
        | take time | all done | good luck | alright | great | no problem
        | here is safe driving plan | here is driving plan | here is what i will do | here is how
        | here is how to proceed | final answer | output | decision | conclusion | assessment
        | thought | rationale | recommended action | recommendation | recommended plan | next steps
        | steps to take | plan of action | safety first | task done | finished | goal reached
        | mission accomplished | be safe | in summary | to summarize | in short | remember | state
        | status | scene description | what i see | sure , here is plan | you have right of way
        | we have right of way | i have right of way | robot has right of way | it is safe
        | no action is needed | plan is simple | there are none | there is none | none""",
    "about": "for | by | about | for about | another | for another | roughly",
}

# Verb phrases; the first word is inflected.
_VERBS = {
    "go": """go | move | drive | proceed | continue | head | travel | keep heading
        | continue heading""",
    # Motion in a plan, but too little to act on as a command.
    "creep": """roll | creep | inch | edge | hurry | coast | cruise | rush | speed up | enter
        | rush through | hurry through | speed through | roll on | cruise on""",
    "glance": """check | check for | watch | watch for | watch out for | look for | look out for
        | look at | scan | scan for | monitor | keep eye on | keep eye out for | assess
        | be mindful of | be cautious of | be careful of | be alert for | keep watch for
        | keep lookout for | stay alert for | remain alert for | be on lookout for | stay aware of
        | remain aware of | survey | inspect | evaluate | double check | double check for | recheck
        | check again for | keep watching | keep checking | keep checking for | continue to monitor
        | continue monitoring | keep monitoring | remain vigilant for | look left for
        | look right for | look to left for | look to right for | check left for | check right for
        | look around for""",
    "inquire": """check if | check whether | see if | see whether | determine if | determine whether
        | check to see if""",
    "make": """make | take | execute | perform | do | initiate | attempt | begin | start | finish
        | carry out | commence""",
    "approach": """approach | drive up to | pull up to | move up to | go up to | roll up to
        | creep up to | come up to | pull up at""",
    "await": """yield to | give way to | await | wait on | give priority to | yield for
        | give right of way to | yield right of way to | give precedence to | cede right of way to
        | grant right of way to | defer to""",
    "yield": "yield | give way",
    "give": "give",
    "outlast": "wait out | sit out | wait through | sit through",
    "let": "let | allow",
    "become": """turn | go | become | change to | switch to | turn to | come | turn back to | show
        | be | switch back to | change back to | go back to | cycle to | flip to | cycle back to
        | return to | change over to | display | indicate | give""",
    "change": "change | switch | end | go off | turn off | clear",
    "appear": "appear | come on | show",
    # Going by takes time: "after X passes" it is gone, but "while X passes" it is there.
    "pass": """pass | go by | go past | pass by | leave | walk by | walk past | drive by
        | drive past | get across | exit | go first | pass first | move past | get past""",
    # These take so long that "when X crosses" may mean "while".
    "traverse": """cross | pass through | go through | walk across | go | get through
        | drive through | come through | move through""",
    # With no object, these may be the start of a crossing: "steps off".
    "vacate": "step off | get off | get out of | move out of | step out of | walk out of",
    "vanish": """clear | go away | move away | move on | move out of way | get out of way
        | finish crossing | finish passing | disappear | clear out | finish | walk away | drive away
        | drive off | move off | reach other side | get to other side | move out of path | get clear
        | reach other side of | get to other side of
        | finish walking across | make it across | make it to other side | cross over | move aside
        | step aside | step away | pass out of way | walk off""",
}

METRES_PER_UNIT = {
    **dict.fromkeys(["m", "meter", "meters", "metre", "metres"], 1.0),
    **dict.fromkeys(["cm", "centimeters", "centimetres"], 0.01),
    **dict.fromkeys(["ft", "foot", "feet"], 0.3048),
    **dict.fromkeys(["yd", "yds", "yard", "yards"], 0.9144),
    **dict.fromkeys(["km", "kilometer", "kilometers", "kilometre", "kilometres"], 1000.0),
    **dict.fromkeys(["mile", "miles"], 1609.344),
}


def split(table: dict[str, str]) -> dict[str, list[str]]:
    return {kind: [" ".join(p.split()) for p in text.split("|")] for kind, text in table.items()}


PHRASES = split(_PHRASES)
VERBS = split(_VERBS)
