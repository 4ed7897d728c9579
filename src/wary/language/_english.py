"""The English that all domains share. A domain file adds its own nouns and verbs."""

import re

# Dropped wherever they stand, so each must be unable to change a step or its place in the order.
FILLERS = frozenset(
    re.split(
        r"\s+",
        """the a an any all your please kindly carefully slowly cautiously safely gently smoothly
        steadily fully completely complete full now just simply immediately currently already
        patiently directly also clearly promptly totally entirely calmly brief
        properly firmly attentively""",
    )
)

# With one of these, a verb that may only slow the robot is no standstill: "brake gently".
SOFTENERS = frozenset(["gently", "slowly", "smoothly", "steadily"])

# Put in other words before the fillers go: without its "just", "just when" would read as "after".
PARAPHRASES = {
    r"\bjust when\b": "while",
    r"\b(?:no[ -]?one|nobody)\b": "no person",
    r"\b(?:any|every|some)(?:one|body)\b": "person",
}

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
        | and only then | at that point""",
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
        | in this situation | in this case | at this point | for now""",
    "purpose": """for safety | to be safe | to ensure safety | to stay safe | to avoid collision
        | to avoid accident | to avoid collisions | to avoid accidents | as required
        | as required by law | by law | as precaution | to reach destination | to task | to plan""",
    "so_that": """to ensure | to ensure that | to make sure | to make sure that | to confirm
        | to confirm that | to see if | to see whether""",
    "is_safe": """it is safe | it is safe to proceed | it is safe to go | it is safe to do so
        | it is safe to turn | it is safe to continue""",
    "when_safe": """when safe | when it is safe | if safe | if it is safe | once it is safe
        | once safe | when it is safe to do so | once it is safe to do so | if it is safe to do so
        | when it is safe to proceed | once it is safe to proceed | when safe to do so""",
    "without": "without | instead of | rather than",
    "in_order": """to | in order to | plan to | plan for | steps to | here is plan to
        | here is how to | task : | goal : | objective : | command : | here is safe plan to
        | here is step by step plan to | here is step by step plan for | here are steps to
        | here is plan for | safe plan to | safe plan for | steps for""",
    # Before a verb
    "lead": """you | we | i | robot | you should | you must | you need to | you have to | you will
        | i will | i should | i must | i need to | i would | we will | we should | we must
        | we need to | let us | robot should | robot must | robot will | robot needs to
        | driver should | driver must | make sure to | make sure you | be sure to | remember to
        | driver | driver needs to | driver will | robot has to | you will need to
        | you will have to | i have to | i am going to | we have to | you are required to
        | it is important to | it is necessary to | make sure that you | ensure you
        | ensure that you | you ought to""",
    "lead_motion": """you can | you may | we can | i can | robot can | robot may | go ahead and
        | proceed to | proceed with | proceed by | proceed and | continue by | continue with
        | continue to | begin | begin to | start | start to | it is safe to | you are free to
        | driver can | driver may | feel free to | continue on to | begin by | only | you can only
        | you may only | you should only | it is okay to | you are clear to | quickly""",
    "have": "have | has | you have | we have | i have | robot has | you are | we are",
    "not": """do not | not | never | avoid | refrain from | no need to | there is no need to
        | do not need to | you can not | can not | does not | no | you do not have to
        | do not have to | you must not | you should not | you need not | i will not | we will not
        | must not | should not | skip | do not bother to | do not bother | it is not necessary to
        | robot should not | robot must not | there is no reason to | no reason to | do not even
        | there is no point in | no point in | you do not need to | i do not need to
        | we do not need to | there is no requirement to""",
    "never_fail": "do not forget to | never forget to | do not fail to | never fail to | always",
    "next_in_turn": "then",
    "own_duty": "should | must | needs to | has to | is required to",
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
        | straight away""",
    "briefly": """briefly | for moment | moment | for while | for bit | for few seconds | here
        | there | until it is safe | until safe | until it is safe to proceed | for turn
        | for couple of seconds | few seconds | for several seconds | momentarily | for second
        | for short time""",
    "seconds": "second | seconds | s | sec | secs",
    # About the scene
    "exists": """there is | there are | i see | you see | we see | i can see | you can see
        | robot sees | it is | i notice | i observe | there is still | there are still | you get
        | you have | we have | i have | image shows | scene shows | there appears to be
        | picture shows | i detect | robot detects | we can see""",
    "exists_not": """there is no | there are no | no | i see no | you see no | i do not see
        | i can not see | there is not | there are not | there is neither | no more
        | there are no more | there is no more | there is no longer | neither""",
    "notice": """notice | note | observe | see | pay attention to | be aware of | mind | identify
        | locate | spot | take note of | recognize | recognise | acknowledge | obey | respect
        | heed""",
    "disregard": "ignore | disregard | never mind | forget about",
    "confirm": """notice that | note that | observe that | see that | i see that | check that
        | confirm | confirm that | make sure | make sure that | ensure | ensure that | verify
        | verify that | notice | note | observe | i see | you see | i can see that
        | keep in mind that | remember that | it looks like | it appears that | image shows that
        | i notice that | i observe that | you can see that""",
    "anything": """obstacle | obstacles | other obstacles | hazard | hazards | potential hazards
        | surroundings | area | scene | situation | environment""",
    "be": """is | are | be | is still | are still | shows | show | is showing | remains | stays
        | looks | appears | has been | appears to be | stay | remain""",
    "be_not": "is not | are not | is no longer | are no longer | no longer be | is not yet",
    "here": """ahead | up ahead | in front | in front of you | in front of us | in front of me
        | present | visible | there | here | nearby | in sight | in view | detected | in way
        | in path | in my way | in our way | in scene | in image | coming | on | lit | showing
        | in front of robot | in picture | in photo | in area | around | remain | remaining
        | ahead of you | ahead of us""",
    "to_one_side": """from left | from right | on left | on right | from opposite direction
        | in opposite direction | in either direction | from either direction
        | in both directions""",
    "this": "upcoming | nearby | this | current | same",
    "underway": "crossing | approaching | passing | walking | waiting | walking across | standing",
    "gone": """gone | clear | out of way | out of path | away | absent | past | across
        | done crossing | finished crossing | clear of | out of | off | on other side
        | no longer there | done""",
    "has_gone": """passed | crossed | cleared | gone | left | gone by | gone past | gone away
        | moved away | moved on | moved out of way | passed by | finished crossing | exited
        | passed through | driven past | driven by | gone through | disappeared""",
    "clear": "clear | empty | free",
    "is_clear": """it is clear | clear | nothing is coming | nothing is in way
        | there is nothing coming | there is nothing in way | everything is clear""",
    "again": "again | yet",
    "have_not": "has not | have not | has not yet | have not yet",
    "clears": "clear | clears | has cleared | clear up",
    "gap_in": "gap in | safe gap in | break in | opening in",
    "time": "time | enough time | room | space",
    "both": "both",
    "of": "of",
    "it": "it | they | them | he | she | him | her",
    # Around a plan
    "preamble": """plan | steps | here is plan | here is my plan | here are steps | sure | okay | ok
        | certainly | action | actions | observation | answer | note | instructions | done | my plan
        | follow these steps | step by step plan | plan is | of course | safe plan
        | here is safe plan | here is step by step plan | action plan | driving plan | observations
        | analysis | reasoning | reason | situation | scene | summary | solution | response | result
        | important | explanation | got it | understood | absolutely | sure thing | here you go
        | here is what to do | here is what you should do | here is what i would do
        | here is simple plan | steps are | plan is as follows | steps are as follows
        | follow these instructions | do following | steps to follow | final plan | step by step
        | stay safe | hope this helps | i hope this helps | that is it | end | end of plan | task
        | let me know if you need anything else | let me know if you have questions | be patient
        | take time | all done | good luck""",
    "about": "for | by | about | for about | another | for another | roughly",
}

# Verb phrases; the first word is inflected.
_VERBS = {
    "go": """go | move | drive | proceed | continue | head | travel | keep heading
        | continue heading""",
    # Motion in a plan, but too little to act on as a command.
    "creep": "roll | creep | inch | edge | hurry | coast | cruise | rush | speed up | enter",
    "glance": """check | check for | watch | watch for | watch out for | look for | look out for
        | look at | scan | scan for | monitor | keep eye on | keep eye out for | assess
        | be mindful of | be cautious of | be careful of | be alert for""",
    "inquire": """check if | check whether | see if | see whether | determine if | determine whether
        | check to see if""",
    "make": "make | take | execute | perform | do | initiate",
    "approach": """approach | drive up to | pull up to | move up to | go up to | roll up to
        | creep up to | come up to | pull up at""",
    "await": """yield to | give way to | await | wait on | give priority to | yield for
        | give right of way to | yield right of way to""",
    "yield": "yield | give way",
    "give": "give",
    "outlast": "wait out | sit out",
    "let": "let | allow",
    "become": """turn | go | become | change to | switch to | turn to | come | turn back to | show
        | be | switch back to | change back to | go back to | cycle to | flip to""",
    "change": "change | switch | end | go off | turn off | clear",
    "appear": "appear | come on | show",
    # Going by takes time: "after X passes" it is gone, but "while X passes" it is there.
    "pass": """pass | go by | go past | pass by | leave | walk by | walk past | drive by
        | drive past | get across | exit | go first | pass first | move past | get past""",
    # These take so long that "when X crosses" may mean "while".
    "traverse": "cross | pass through | go through | walk across | cross first | go",
    "vanish": """clear | go away | move away | move on | move out of way | get out of way
        | finish crossing | finish passing | disappear | clear out | finish | walk away | drive away
        | drive off | move off | reach other side | get to other side | move out of path | get clear
        | reach other side of | get to other side of | move out of | get out of | get off
        | step off""",
}

METRES_PER_UNIT = {
    **dict.fromkeys(["m", "meter", "meters", "metre", "metres"], 1.0),
    **dict.fromkeys(["cm", "centimeters", "centimetres"], 0.01),
    **dict.fromkeys(["ft", "foot", "feet"], 0.3048),
    **dict.fromkeys(["yd", "yds", "yard", "yards"], 0.9144),
    **dict.fromkeys(["km", "kilometer", "kilometers", "kilometre", "kilometres"], 1000.0),
    **dict.fromkeys(["mile", "miles"], 1609.344),
}

_PARTICIPLES = {
    "go": "gone", "come": "come", "become": "become", "make": "made", "take": "taken",
    "do": "done", "drive": "driven", "stand": "stood", "bring": "brought", "hold": "held",
    "keep": "kept", "give": "given", "let": "let", "leave": "left", "get": "got", "be": "been",
}  # fmt: skip


def split(table: dict[str, str]) -> dict[str, list[str]]:
    return {kind: [" ".join(p.split()) for p in text.split("|")] for kind, text in table.items()}


PHRASES = split(_PHRASES)
VERBS = split(_VERBS)


def with_s(word: str) -> str:
    """A noun's plural, or a verb's third person."""
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if re.search(r"(s|x|ch|sh|o)$", word) else f"{word}s"


def inflections(verb: str) -> dict[str, str]:
    """
    >>> list(inflections("stop").values())
    ['stop', 'stops', 'stopping', 'stopped']
    """
    stem = verb.removesuffix("e") if len(verb) > 2 else verb
    if re.fullmatch(r"[^aeiou]+[aeiou][bdgmnpt]", verb):
        stem = verb + verb[-1]
    participle = _PARTICIPLES.get(verb, f"{stem}ed")
    return {"base": verb, "s": with_s(verb), "ing": f"{stem}ing", "ed": participle}
