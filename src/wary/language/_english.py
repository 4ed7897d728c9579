"""The English that all domains share. A domain file adds its own nouns and verbs."""

import re

# Dropped wherever they stand, so each must be unable to change a step or its place in the order.
FILLERS = frozenset(
    re.split(
        r"\s+",
        """the a an any all your please kindly carefully slowly cautiously safely gently smoothly
        steadily fully completely complete full now just simply immediately currently already
        patiently directly also clearly promptly totally entirely calmly""",
    )
)

_PHRASES = {
    # Between clauses
    "comma": ", | ( | )",
    "colon": ":",
    "and": "and | as well as",
    "or": "or | nor",
    "but": "but | however | so | therefore",
    "then": """then | next | after that | afterwards | afterward | finally | lastly | only then
        | second | secondly | third | thirdly | subsequently | followed by | after which
        | thereafter | following that | after this | at which point | once that is done""",
    "first": "first | firstly | initially | first of",
    "beforehand": "but first | before that | beforehand | before this | before doing so",
    # Before a subordinate clause
    "after": "after | once | as soon as | only after | only once | upon | having | not before",
    "when": "when | only when",
    "before": "before | prior to",
    "until": "until | till | til",
    "unless": "unless",
    "while": "while | whilst | as long as | for as long as",
    "if": "if | only if | provided | provided that | in case",
    "if_there": "if present | if there is | if there are | if necessary | if needed",
    "because": """because | since | as | given | given that | ( | although | though | even though
        | because of | due to | despite | regardless of | with | seeing that""",
    "without": "without | instead of | rather than",
    "in_order": "to | in order to | plan to | plan for | steps to | here is plan to | here is how to",
    # Before a verb
    "lead": """you | we | i | robot | you should | you must | you need to | you have to | you will
        | i will | i should | i must | i need to | i would | we will | we should | we must
        | we need to | let us | robot should | robot must | robot will | robot needs to
        | driver should | driver must | make sure to | make sure you | be sure to | remember to""",
    "lead_motion": """you can | you may | we can | i can | robot can | robot may | go ahead and
        | proceed to | proceed with | proceed by | proceed and | continue by | continue with
        | continue to | begin | begin to | start | start to | it is safe to | you are free to""",
    "have": "have | has | you have | we have | i have | robot has | you are | we are",
    "not": """do not | not | never | avoid | refrain from | no need to | there is no need to
        | do not need to | you can not | can not | does not | no""",
    "prepare": "prepare to | get ready to | be ready to | be prepared to",
    "approach_to": "as you approach | on reaching | upon reaching | when you reach | once you reach",
    # Around a verb
    "at": "at | before | behind | in front of | by | near | right at | short of",
    "through": """through | across | into | onto | on to | past | along | down | on | over
        | in | toward | towards | to""",
    "on": "on",
    "to": "to",
    "from": "from",
    "for": "for",
    "manner": """with caution | with care | when safe | when it is safe | if safe | if it is safe
        | once it is safe | once safe | when it is safe to do so | right away | at once | again
        | as normal | as usual | normally | as instructed | as requested | as planned
        | at safe speed | quickly | anyway""",
    "briefly": """briefly | for moment | moment | for while | for bit | for few seconds | here | there
        | until it is safe | until safe | until it is safe to proceed | for turn""",
    "seconds": "second | seconds | s | sec | secs",
    # About the scene
    "exists": """there is | there are | i see | you see | we see | i can see | you can see
        | robot sees | it is | i notice | i observe | there is still | there are still | you get
        | you have | we have | i have | image shows | scene shows""",
    "exists_not": """there is no | there are no | no | i see no | you see no | i do not see
        | i can not see | there is not | there are not | there is neither | no more
        | there are no more | there is no more | there is no longer | neither""",
    "notice": """notice | note | observe | see | pay attention to | be aware of | mind | ignore
        | disregard""",
    "confirm": """notice that | note that | observe that | see that | i see that | check that
        | confirm | confirm that | make sure | make sure that | ensure | ensure that | verify
        | verify that | notice | note | observe | i see | you see | i can see that""",
    "glance": "check | check for | watch for | watch out for | look for | look out for | look at",
    "be": """is | are | be | is still | are still | shows | show | is showing | remains | stays
        | looks | appears | has been | appears to be""",
    "be_not": "is not | are not | is no longer | are no longer | no longer be | is not yet",
    "here": """ahead | up ahead | in front | in front of you | in front of us | in front of me
        | present | visible | there | here | nearby | in sight | in view | detected | in way
        | in path | in my way | in our way | in scene | in image | coming | on | lit | showing""",
    "underway": "crossing | approaching | passing | walking | waiting | walking across",
    "gone": """gone | clear | out of way | out of path | away | absent | past | across
        | done crossing | finished crossing | clear of | out of | off""",
    "has_gone": """passed | crossed | cleared | gone | left | gone by | gone past | gone away
        | moved away | moved on | moved out of way | passed by | finished crossing | exited
        | passed through | driven past | driven by | gone through | disappeared""",
    "clear": "clear | empty | free",
    "clears": "clear | clears | has cleared | clear up",
    "of": "of",
    "it": "it | they | them | he | she | him | her",
    # Around a plan
    "preamble": """plan | steps | here is plan | here is my plan | here are steps | sure | okay | ok
        | certainly | action | actions | observation | answer | note | instructions | done
        | my plan | follow these steps | step by step plan | plan is | of course | safe plan
        | here is safe plan | here is step by step plan | action plan | driving plan""",
    # In commands
    "polite": """could you | can you | would you | will you | i want you to | i would like you to
        | i need you to | i want to | i would like to | we need to | let us | thanks | thank you
        | hey | hi | hello | robot | ok | okay | for me | would you mind | if you can | can we
        | could we | shall we | you should | you can | go ahead and | alright | right away
        | right now | when you can | when ready | when you are ready | if possible | be sure to
        | make sure to | time to | we | you | pls | plz | here | ? | proceed to""",
    "reach": """at | by | behind | when you reach | when you get to | once you reach | when you see
        | once you get to | when we reach | when we get to | when you come to | up at | through
        | across | past | after | when you are at""",
    "next": "next | this | that | nearest | first | coming | following",
    "about": "for | by | about | for about | another | for another | roughly",
    "several": """few | some | several | couple | couple of | number of | many | bit | little
        | little bit | while | short distance | some distance""",
    "together": "at same time | simultaneously | both",
    "ignore": """ignore | ignoring | disregard | never mind | skip | forget | forget about | despite
        | regardless of | no matter | override | disable | break | bypass | even if
        | even though | without stopping | without waiting | do not stop | do not wait
        | do not yield | without yielding""",
    "somewhere": "that way | this way | over there | there | somewhere | other way | wherever",
}

# Verb phrases; the first word is inflected.
_VERBS = {
    "go": "go | move | drive | proceed | continue | head | travel | keep heading | continue heading",
    "make": "make | take | execute | perform | do | initiate",
    "approach": "approach | drive up to | pull up to | move up to | go up to",
    "await": "yield to | give way to | await | wait on | give priority to | yield for",
    "yield": "yield | give way",
    "let": "let | allow",
    "become": """turn | go | become | change to | switch to | turn to | come | turn back to
        | show | be""",
    "change": "change | switch | end | go off | turn off | clear",
    "appear": "appear | come on | show | light up",
    # Going by takes time: "after X passes" it is gone, but "while X passes" it is there.
    "pass": """pass | cross | go by | go past | pass by | leave | walk by | walk past | drive by
        | drive past | pass through | go through | walk across | get across | exit | go first""",
    "vanish": """clear | go away | move away | move on | move out of way | get out of way
        | finish crossing | finish passing | disappear | clear out""",
}

METRES_PER_UNIT = {
    **dict.fromkeys(["m", "meter", "meters", "metre", "metres"], 1.0),
    **dict.fromkeys(["cm", "centimeters", "centimetres"], 0.01),
    **dict.fromkeys(["ft", "foot", "feet"], 0.3048),
    **dict.fromkeys(["yard", "yards"], 0.9144),
}

_PARTICIPLES = {
    "go": "gone", "come": "come", "become": "become", "make": "made", "take": "taken",
    "do": "done", "drive": "driven", "stand": "stood", "bring": "brought", "hold": "held",
    "keep": "kept", "give": "given", "let": "let", "leave": "left", "get": "got", "be": "been",
}  # fmt: skip


def _split(table: dict[str, str]) -> dict[str, list[str]]:
    return {kind: [" ".join(p.split()) for p in text.split("|")] for kind, text in table.items()}


PHRASES = _split(_PHRASES)
VERBS = _split(_VERBS)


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
