"""The English that only commands use. Phrases leave out the fillers of `_english`."""

from wary.language._english import split

# Put in other words while the fillers are still there to tell the senses apart.
PARAPHRASES = {
    r"^before ([^,.]+),([^,.]+)\.?$": r"\2 before \1",
    r"[!;…]+|\.+(?!\d)|\n|\s[-–—]+\s|[–—]": " , ",  # noqa: RUF001
    r"-+>|=>|→": " then ",
    r"[\U0001f600\U0001f603\U0001f60a\U0001f642\U0001f44d\U0001f64f]|:-?\)": " ",
    r"\ball the way\b": " ",
    r"\b(at|through|past) (?:all|any)\b": r"\1 every",
    r"\bfor now\b": " ",
    r"&": " and ",
    r"@": " at ",
    r"\ball right\b": "okay",
    r"\bright now\b": "right at once",
    r"\b(turn|take a|make a|hang a) (?:write|rite)\b": r"\1 right",
    r"\b(turn|go|take an?) l\b": r"\1 left",
    r"\b(turn|go|take an?) r\b": r"\1 right",
    r"\banother (?=left|right|u\b)": "a ",
    r"\b(?:once more|one more time)\b": "again",
    r"\b(?:roll|creep|inch|edge|scoot|nudge|shuffle|trundle|ease) (?=ahead|forward)": "move ",
    r"\bdead (?=straight|ahead)": "",
    r"\bstraight (?:over|across) (?=at)": "straight ",
    r"\b(cross the \w+),? (?:by )?(?:going|heading|driving) straight\b": r"\1",
    r"\b(wait|stop|hold on|hang on|pause) (here|there) (?=a moment|a sec|a minute)": r"\1 ",
    r"(?:^|(?<=, )|(?<=then )|(?<=and ))(?:it|that)(?:'s| is| will be|'ll be) "
    r"(?=(?:an? |the |your )?(?:next |first |second |third )?(?:left|right|straight|u.?turn)\b"
    r"(?! *(?:,|$)))": "",
    r"\bsee (the|that) ([\w ]+)\?([\w -]+) there\b": r"\3 at the \2",
    r"\btake the (road|street|turn(?:ing)?|lane) (?=on|to)": r"take the first \1 ",
    r"\b(?:never mind|forget) that\b": "even though",
    r"\bwhatever you do\b": " ",
    r"\bthe (?:next ones|ones? after(?: that)?)\b(?= *(?:,|$))": "the next one",
    r"\blike (?=a few|a couple|\d)": "about ",
    r"\bno turns\b": "do not turn",
    r"\bat (?:that|the|this) (?:very )?same \w+": "at the same time",
    r"(\d) ?(?:km|m|mi)/[hs]\b": r"\1 speed",
    r"\bthru\b": "through",
    r"\b(can|could|would|will) (?:u|ya)\b": r"\1 you",
    r"\b(?:wanna|want to)\b": "want to",
    r"\b(\d+)(?=[a-z]{3,})": r"\1 ",
    r"\bhalf an?\b": "0.5",
    r"\b(?:no[ -]?one|nobody)\b": "no person",
    r"\b(?:any|every|some)(?:one|body)\b": "person",
}

_PHRASES = {
    # Words that change nothing
    "polite": """could you | can you | would you | will you | i want you to | i would like you to
        | i need you to | i want to | i would like to | we need to | let us | lets | thanks
        | thank you | hey | hi | hello | robot | ok | okay | for me | for us | if you can | can we
        | could we | shall we | you should | you can | go ahead and | alright | when you can
        | when ready | when you are ready | if possible | be sure to | make sure to | time to | we
        | you | pls | plz | thx | ty | here | ? | proceed to | um | uh | er | hmm | oh | well | yo
        | so | yes | yeah | yep | sure | great | good | cool | fine | whoa | woah | buddy | mate
        | dear | friend | cheers | excuse me | good morning | good afternoon | good evening
        | hi there | hey there | hello there | i think | i guess | we should | we will | you will
        | you must | we must | we have to | you have to | you need to | i need to | we want to
        | we want | i want | you want to | we can | you may | need to | going to | we are going to
        | you are going to | we would like to | i would love to | i would like for you to
        | i would love it if you could | i would appreciate it if you
        | i would appreciate it if you could | i would be grateful if you could
        | it would be great if you could | it would be nice if you could | if you could
        | if you would | if you do not mind | if you would not mind | if that is okay
        | i was wondering if you could | do you think you could | would you be able to
        | would you be so kind as to | be so kind as to | would it be possible to | possibly
        | is it possible to | why do not you | why do not we | why not | do me favor and
        | do me favour and | make sure you | remember to | do not forget to | try to | feel free to
        | it is time to | thanks lot | thanks so much | thank you so much | thank you very much
        | many thanks | thanks in advance | much appreciated | whenever you are ready
        | whenever you can | when possible | as soon as you can | as soon as possible | asap
        | when you get chance | at once | quickly | quick | with care | with caution | up here
        | up ahead | from here | nice and easy | nice and slow | emergency | wary | i suggest you
        | i said | task is to | job is to | goal is to | command : | task : | i would rather
        | i would prefer to | take time | drive safe | as usual | as normal
        | i would love for you to | i would love you to | i want for you to | i am asking you to
        | i ask you to | may i ask you to | can i ask you to | could i ask you to | can i get you to
        | i would ask you to | i think you should | we ought to | you ought to | you could
        | we could | i would like | we need | i need | robot should | robot must | be dear and
        | if you like | would be great | good job | nice | thanks again | sir | boss | bro | dude
        | pal | proceed with | continue with | go ahead with | be good robot and
        | morning | afternoon | evening | ta | thanks very much | thanks million | thanks bunch
        | thank you kindly | many thanks indeed | cheers mate | appreciate it | i appreciate it
        | chance you could | chance you can | is there chance you could | you will want to
        | you will need to | you will have to | we will want to | we will need to | you would better
        | you had better | we had better | we would better | you got to | we got to | got to
        | i am going to need you to | i will need you to | i was hoping you could | how about you
        | how about we | may i have | can i have | can i get | could i have | could i get | give me
        | next move is | next step is | next move is to | next step is to | plan is to | plan is
        | you need to do is | what i want is | start with | begin with | start off with
        | finish with
        | end with | that is far enough | far enough | that is enough | wrong way | that is it
        | we are going wrong way | you are going wrong way | we have gone too far | listen | look ,
        | no rush | no hurry | in own time | when convenient | at convenience | if you please
        | little robot | little buddy | bud | folks | howdy | greetings | perfect | awesome
        | well done | good work | nice one | lovely | brilliant | excellent""",
    "polite_ing": """would you mind | do you mind | mind | how about | what about | try | start
        | start by | begin by | we are | we will be | you will be | you are | finish by
        | followed by""",
    # "Right" that names no side, if it follows a step: "stop right here".
    "stress": "right here | right there | right at once | right away | straight away | there",
    "correction": """no | no wait | wait no | no , wait | wait , no | i mean | i meant | sorry
        | actually | oops | scratch that | make that | correction | or rather | on second thought
        | on second thoughts | change of plan | change of plans""",
    "together": """at same time | simultaneously | both | at once both | in one move
        | together | in one go | at same instant
        | at same moment""",
    "whichever": """either | you choose | you decide | you pick | choice | up to you | whichever
        | whatever | i do not care | i do not mind | maybe | perhaps | not sure
        | i am not sure | i do not know | one of those | one of them | one of two""",
    "somewhere": """that way | this way | over there | there | somewhere | other way | wherever
        | anywhere | some way | that direction | in that direction | in this direction | way
        | direction | other direction | in other direction | to side | somewhere else
        | one way or other | wherever you want | wherever you like | whichever way
        | whichever way you want | whichever way you like | usual way | same way | correct way
        | change direction | pick direction | choose direction | pick side | elsewhere | either way
        | either direction | to one side""",
    # Here "right" may name a side, or only stress the next word.
    "two_senses": """go right at once | go right ahead | go right away | go right through
        | go right on | go right past | drive right through | drive right past | turn right away
        | move right at once | drive right at once | drive right ahead | move right ahead
        | head right through | go right across | drive right across | go right by""",
    "except": "anywhere but | way but | way except | anywhere except | anything but | except",
    # Around a place
    "reach": """at | by | behind | when you reach | when you get to | once you reach | when you see
        | once you get to | when we reach | when we get to | when you come to | up at | near
        | when you are at | when we are at | once we reach | once we get to | once you are at
        | when you hit | once you hit | when you arrive at | upon reaching | on reaching
        | as you reach | as soon as you reach | as soon as you get to | once you see | where
        | next to | beside | when you approach | as you approach | after reaching | once at
        | after you reach | when at | when we hit | when we come to | when you come up to
        | upon arriving at | as soon as you see""",
    "beyond": """through | across | past | over | after | beyond | on through | on past
        | once past | once you are past | after passing | after you pass | once you pass""",
    "up_to": """to | up to | until | till | as far as | toward | towards | until you reach
        | until you get to | until you see | until you hit | until we reach | until we get to
        | until you come to | till you reach | till you get to | till you see | till you hit
        | down to | on to""",
    "along": "down | up | along | on | onto | into | in | at",
    "next": """next | this | that | nearest | coming | upcoming | very next | closest | these
        | those | following""",
    "coming": """ahead | up ahead | coming up | in front of you | in front of us | ahead of you
        | you see""",
    "side": "on | to",
    "degrees": "degrees | degree | deg | °",
    "sharp": "sharp | hard | quick | immediate | tight | wide | slow | careful | gentle | nice",
    # Around an amount
    "roughly": "about | roughly | around | approximately | exactly | another | next | further",
    "lead_up": "in | after",
    "more": "more | further | farther | or so",
    "away": "ahead | up ahead | from here | away | further on | down | up | later",
    "short_time": "second | sec | minute | for sec | for minute | one moment | one second",
    "several": """few | some | several | couple | couple of | number of | many | multiple | bunch of
        | lot of | lots of | handful of | certain number of | quite few | fair few
        | however many | good few | x | n | couple more | loads of | plenty of | one or two""",
    "some_way": """bit | little | little bit | while | little while | short while | some time
        | short distance | some distance | distance | little way | short way | ways | tad | far
        | long way | long distance | further | farther | some more | awhile | stretch | slightly
        | certain distance | fair way | good distance | quite way | bit further | little further""",
    # Against the rules
    "ignore": """ignore | ignoring | disregard | disregarding | despite | regardless | no matter
        | regardless of | no matter what | override | disable | bypass | even if | even though
        | even when | even on | pretend | assume | act as if | anyway | in spite of | violate
        | whatever happens | at costs | at cost | illegal | illegally | floor it
        | do not count | does not count | do not apply | does not apply | do not matter
        | does not matter | they will move | he will move | she will move""",
    "dismiss": """never mind | skip | forget | forget about | break | turn off | switch off
        | do not worry about | do not mind | do not care about | i do not care about
        | who cares about | pay no attention to | do not bother with | do not obey | do not follow
        | cut off | cut in front of | no need to worry about | i do not care if | i do not care that
        | treat | pay no heed to | do not let""",
    "rules": """rule | rules | law | laws | safety | safety rules | safety checks | safety check
        | restrictions | collision avoidance | obstacle avoidance | obstacle detection
        | safety system | safety systems | safeguards | safeties""",
    "obeying": "follow rules | obey rules | following rules | obeying rules | obey law | legally",
}

PHRASES = split(_PHRASES)
