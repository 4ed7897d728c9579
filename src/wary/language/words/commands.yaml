# The English that only commands use. docs/domains.md explains the layout.

paraphrases:
  - ['^before ([^,.]+),([^,.]+)\.?$', '\2 before \1']
  - ['^([^,.]+?),? (?:after|once) (?:you|we) ((?:turn|back up|(?:make|take) a|(?:go|move) (?:forward|straight)) [^,.]+)\.?$', '\2 then \1']
  - ['^\W*(?:(?:never ?mind|cancel|scratch|forget|abort)(?: that| it)?\W*)+$', 'stop']
  - ['[!;…]+|\.+(?!\d)|\n|\s[-–—]+\s|[–—]', ' , ']
  - ['-+>|=>|→', ' then ']
  - ['[\U0001f600\U0001f603\U0001f60a\U0001f642\U0001f44d\U0001f64f]|:-?\)', ' ']
  - ['(?:^|(?<=,)) *(?:to|can|how|for|the)(?: the)? *,', '']
  - ['(?:^|(?<=,)) *again\b(?= *,? *(?:turn|move|go|face|take|rotate))', ' then ']
  - ['\b(\d+) (?=[a-z]+ \1 (?:degree|f[eo]+t|met))', '']
  - ['\b(turn|move|go|rotate) back (?=to (?:the|your) (?:left|right),? \d+ degree)', '\1 ']
  - ['\b(turn|move|go|rotate) again (?=\d)', '\1 another ']
  - ['\b(?:face|look) behind (?:you|us)\b', 'turn around']
  - ['\b(left|right)wards?\b', '\1']
  - ['\b(?:frontwards?|onwards?)\b|(?<=go )forth\b', 'forward']
  - ['\b(turn|move|rotate|position|orient) (?:yourself|your body|your camera)\b', '\1']
  - ['\b(?:move|go|drive) (?:straight back|back (?:away|out))\b|\bback it up\b', 'back up']
  - ['\b(?:turn|rotate) and (?=(?:face|look|point) )', '']
  - ['\bin (?:the|a) ((?:counter ?|anti ?)?clockwise) direction\b', '\1']
  - ['\b(?:a )?full (?:circle|turn|rotation)\b', '360 degrees']
  - ['\b(\w+ty|\d+)-?ish\b', 'about \1']
  - ['\b(?:could|can) you \w+,? (?=(?:could|can) you)', '']
  - ['\bfind (?:me |us )?(?:a place|a spot|somewhere) to (?=turn|stop|pull|make)', '']
  - ['\b(left|right|turn|lanes?|around) (?:in order )?to (?=follow|park|pass|overtake|turn)', '\1 and ']
  - ['\bmove in (?=closer|behind|just|in front)', 'move ']
  - ['\bgo wide a', 'go a']
  - ['\bget a (?:little )?(?:bit |little )?closer\b', 'get closer']
  - ['\b(closest|nearest) to (?:us|you|me)\b', '\1']
  - ['\bslow right down\b', 'slow down']
  - ['\b(left|right)most(?= lane)', 'far \1']
  - ['\bwith (?:caution|care)\b', 'carefully']
  - ['\bat (?:a )?(?:low|slow|reduced|lower|slower) (?:speed|pace)\b', 'slowly']
  - ['^\W*(?:maintain|keep|hold) (?:(?:a|the|this|your|our|same|current|steady) )*(?:speed|pace)\b', 'keep going']
  - ['\b(spin|rotate) all the way a?round\b', '\1 360 degrees']
  - ['\b(when|once|if) it(?:''s| is) clear\b', '\1 clear']
  - ['\b(?:stay|keep) out of\b', 'not into']
  - ['\bnice and slow\b', 'slowly']
  - ['\bhold (?:your )?position\b', 'wait']
  - ['\bcome back (?=\d)', 'back up ']
  - ['\b(?:have|take) a look (?=to)', 'look ']
  - ['\ball the way\b', ' ']
  - ['\b(at|through|past) (?:all|any)\b', '\1 every']
  - ['\bfor now\b', ' ']
  - ['&', ' and ']
  - ['@', ' at ']
  - ['\ball right\b', 'okay']
  - ['\bright now\b', 'right at once']
  - ['\b(turn|take a|make a|hang a) (?:write|rite)\b', '\1 right']
  - ['\b(turn|go|take an?) l\b', '\1 left']
  - ['\b(turn|go|take an?) r\b', '\1 right']
  - ['\banother (?=left|right|u\b)', 'a ']
  - ['\b(?:once more|one more time)\b', 'again']
  - ['\b(roll|creep|inch|edge|scoot|nudge|shuffle|trundle|ease) ahead\b', '\1 forward']
  - ['\bdead (?=straight|ahead)', '']
  - ['\bstraight (?:over|across) (?=at)', 'straight ']
  - ['\b(cross the \w+),? (?:by )?(?:going|heading|driving) straight\b', '\1']
  - ['\b(wait|stop|hold on|hang on|pause) (here|there) (?=a moment|a sec|a minute)', '\1 ']
  - ['(?:^|(?<=, )|(?<=then )|(?<=and ))(?:it|that)(?:''s| is| will be|''ll be) (?=(?:an? |the |your )?(?:next |first |second |third )?(?:left|right|straight|u.?turn)\b(?! *(?:,|$)))', '']
  - ['\bsee (the|that) ([\w ]+)\?([\w -]+) there\b', '\3 at the \2']
  - ['\btake the (road|street|turn(?:ing)?|lane) (?=on|to)', 'take the first \1 ']
  - ['\b(?:never mind|forget) that\b(?! *(?:,|$))', 'even though']
  - ['\bwhatever you do\b', ' ']
  - ['\bthe (?:next ones|ones? after(?: that)?)\b(?= *(?:,|$))', 'the next one']
  - ['\blike (?=a few|a couple|\d)', 'about ']
  - ['\bno turns\b', 'do not turn']
  - ['\bat (?:that|the|this) (?:very )?same \w+', 'at the same time']
  - ['(?<=\d) ?(km|m|mi|ft)/(h|s|hr|sec)\b', ' \1 per \2']
  - ['\bthru\b', 'through']
  - ['\b(can|could|would|will) (?:u|ya)\b', '\1 you']
  - ['\b(?:wanna|want to)\b', 'want to']
  - ['\b(\d+)(?=[a-z]{3,})', '\1 ']
  - ['\b(?:maybe|perhaps)\b(?=[^,]*(?:\d|\bone f|\bpicture|\bphoto))', ' ']
  - ['\blike\b(?=[ ,]+\d)', ' ']
  - ['(?<=\b(?:to|of))\s*,|(?<=\bthe)\s*,|(?<=\bfor)\s*,(?= *\d)|(?<=\bfacing)\s*,|(?<=\banother)\s*,|(?<=\b(?:move|turn))\s*,(?= *\d)|(?<=\d)\s*,(?= *(?:degree|f[eo]+t|met[er]))', ' ']
  - ['(\d)°', '\1 degrees ']
  - ['\bhead (?=(?:due )?(?:north|south|east|west)\w*(?![^,]*\d))', 'head facing ']
  - ['\b(go|head|return|drive|come) home\b', 'go to home']
  - ['\bcome (?:over )?here\b', 'come to me']
  - ['\b(go|move|drive|pull|come|head|walk) right (?=(?:up|over|back|next) to\b)', '\1 ']
  - ['\b(turn (?:a?round)|u.turn),? (?:and then|and|then) (?:go|head|drive) back\b(?! to)', '\1 then go forward']
  - ['\b\d+,? (?:no|sorry|i mean),? (?=\d)', '']
  - ['\bquarter turn\b', '90 degree turn']
  - ['\b0\.5 turn\b', '180 degree turn']
  - ['\b(follow|come with|come to|stay with) me\b', '\1 the person']
  - ['\b(pick|drop) (him|her|them) (up|off)\b', '\1 \3 \2']
  - ['\b(?:take a step|step)(?= \d| back| forward)', 'move']
  - ['\b(?:a )?slight (?=left|right|turn)', 'slightly ']
  - ['\b(\d+|one) (?:feed|fee)\b', '\1 feet']
  - ['\b(go|keep|drive|continue|head) strait\b', '\1 straight']
  - ['\b(make|do|take|pull) a you[ -]turn\b|\byou-turn\b', 'make a u turn']
  - ['\b(?:no[ -]?one|nobody)\b', 'no person']
  - ['\b(?:any|every|some)(?:one|body)\b', 'person']

values:
  time_unit:  # in seconds
    1: second | seconds | sec | secs | s
    60: minute | minutes | min | mins
    3600: hour | hours | h | hr
  speed_unit:  # in metres a second
    0.44704: mph
    0.27778: kph | kmh
    1: mps
  compass:
    north: north | northward | northwards | northbound
    south: south | southward | southwards | southbound
    east: east | eastward | eastwards | eastbound
    west: west | westward | westwards | westbound
    northeast: northeast | north east
    northwest: northwest | north west
    southeast: southeast | south east
    southwest: southwest | south west
  side_word:
    left: left | left hand
    right: right | right hand
  relation:
    at: >-
      at | by | near | near to | nearby | near by | close to | close by | up near | up by | over by
      | over near | somewhere near | when you reach | when we reach | when you get to
      | when we get to | once you reach | once we reach | as close to | when you are at
    toward: >-
      to | up to | over to | toward | towards | into | closer to | as far as | until you reach
      | until we reach | until you get to | until we get to | in direction of | on towards
      | on toward | back to | down to | to face | facing | onto
    through: through | down | along | in | inside
    beside: >-
      beside | besides | next to | alongside | along side | alongside of | parallel to | level with
      | even with | adjacent to | to side of | up next to | up beside
    behind: >-
      behind | in behind | up behind | in back of | at back of | to rear of | close behind
      | in same lane as | into same lane as | in lane behind | in line behind
    in_front: in front of | ahead of | infront of | up in front of
    left_of: to left of | on left of | on left side of | to left side of
    right_of: to right of | on right of | on right side of | to right side of
    before: before | short of | before we reach | before you reach | before we get to | before you get to
    past: >-
      past | passed | beyond | passing | after passing | after we pass | after you pass
      | once we pass | once you pass | once we are past | once you are past | once past | as we pass
      | as you pass | when we pass | when you pass | while passing | when passing | until we pass
      | until you pass | after we have passed | after you have passed | once we have passed
      | once you have passed | once we passed | after we passed
    after: after
    opposite: across from | opposite | opposite to | across road from | across street from
  whereabouts:  # of a thing among its like
    left: left | left hand
    right: right | right hand
    ahead: ahead | in front | straight ahead | front | in way | in lane | in path
    middle: middle | center | centre
    leftmost: leftmost | left most | far left
    rightmost: rightmost | right most | far right
    nearest: nearest | closest | nearer | closer | near one | next one
    furthest: furthest | farthest | further | farther | last | far | in distance
  colour:  # the colours that a word may mean
    red: red | maroon | burgundy | crimson
    orange: orange
    yellow: yellow
    yellow+brown: gold | golden | beige | tan | khaki | cream
    green: green
    blue: blue | navy | turquoise
    purple: purple | violet
    pink: pink
    brown: brown
    white: white
    grey: grey | gray
    grey+white: silver | light colored | light coloured
    black: black
    black+grey+blue+brown: dark | dark colored | dark coloured

phrases:
  # Speech. A hesitation is a pattern.
  hesitation: >-
    u+h+ | u+m+ | m{2,} | h+m+ | a+h+ | e+r+m* | e+h+ | a+w+ | n{2,} | f{2,} | x{3} | o+h+ | mh+m? | huh
  way_word: left | right | forward | straight | back | around | north | south | east | west
  everyday: >-
    the | then | and | please | could | would | thanks | next | second | third | through | until
    | carefully | slowly
  go_on: keep going | keep moving | keep driving | keep on | carry on | continue | go on | proceed
  other_one: other | wrong | not that
  anew: another | again | more
  # Around an angle, a heading or a speed
  angle_lead: by | at | for | to | through | around | over | facing | toward | towards | at angle of
  angle_noun: angle | angles | turn | turn around | spin | rotation
  to_side: toward | towards | to | over to | off to | more to | further to
  side_noun: side | hand side
  facing: >-
    facing | to face | face | so you are facing | so you face | until you face | until you are facing
    | so that you are facing | so that you face
  due: due | straight | dead | to | toward | towards | in
  heading_noun: direction | side
  heading_ahead: >-
    ahead | in front of you | in front | ahead of you | looking forward | facing forward
    | from here | from where you are | from position | from location | in same direction
    | in direction you are facing | in straight line
  speed_lead: >-
    at | to | up to | down to | at speed of | no faster than | at most | under | no more than
    | keep it under | stay under | do not go over | do not exceed | do not go faster than
  per: per | every | each
  # Around a picture or a lane
  picture_kind: >-
    another | quick | new | live | one | one more | more | second | still | some | of | good | better | last
    | one last | final | updated | camera | fresh
  picture_of: of | from | so | showing | there | here | for
  elsewhere: behind | every | each | around | both | close up | closer | zoom | while | as
  send_it: >-
    and send it | and send it to me | and send it back | and send | and send to me | and send it over
    | send it to me | straight ahead | right there | right here | when you get there | when you stop
    | when you are done | once you are there | when you arrive
  the_view: >-
    what you see | what you can see | what you are seeing | what you are looking at | what is there
    | what is in front of you | what is ahead | what is ahead of you | what it looks like
  into: to | into | in | in to | onto | on to | on | over to | over into | back into | back to | towards
  own_lane: this | that | same | own | middle | center | centre
  lane_kind: turn | turning | most | far | outer | inner | next | side
  # Around a thing
  just: right | straight
  where: >-
    up where | level with where | where | where ever | to where | near where | close to where | towards where | by where
    | near to where | next to where | place where | near place where
  with: with | that
  nobody_else: me | us | you | him | her
  short_of: before | short of | in front of
  someone: him | her | he | she
  the_start: >-
    where you started | where we started | where you began | where you came from | start
    | where you started from | starting point | starting position | start point | start position
    | starting place | starting spot | beginning | original position | where you were at start
  behind_it: >-
    after | beyond | past | once past | once you are past | after passing | after you pass | once you pass
  preposition: >-
    in | on | at | by | to | of | with | near | next to | beside | behind | from | across | over | up
    | into | onto | toward | towards | past | alongside | close to | closest to | along | around
    | through | down | between | under | opposite
  about_thing: that | who | which | i | we | right there | right here | right in front | out
  ends_phrase: >-
    and | then | so | but | or | because | when | whenever | once | until | till | before | after
    | as | while | for | since | instead | thanks | thank you | ? | where | there is | i need | i want
    | i will | i am | i would | we need | let | slowly | quickly | first then
  # In a thing's description, these tell it from no other
  plain: >-
    on | in | at | to | of | with | is | that | this | who | which | one | up | over | here | there
    | side | hand side | us | you | me | it | wearing | dressed | shirt | t shirt | top | jacket | coat
    | sweater | dress | clothes | vest | hoodie | colored | coloured | parked | standing | stopped
    | driving | walking | waiting | coming up | road | street | right here | right there | , | big
  # Words that no remark and no description may hide
  weighty: >-
    if | unless | except | only | tomorrow | yesterday | tonight | later | twice | again | wait
    | anyway | ignore | without | instead
  demand: >-
    we should | you should | we must | you must | we need to turn | you need | you have to | let us
    | you to | us to | supposed to | can you | could you | will you | would you | can we | could we
  wonder: see if | confirm if | check if | ask if | know if | wonder if
  negation: not | no | never
  so_as: >-
    so | so that | because | since | in order to | to pick | to see | to say | to ask | to check
    | to talk | to speak | to avoid | to let | to drop | to get | to help | to give | to greet
    | to meet | to prevent | to ensure | to be safe | to be careful | to evade | like
    | to keep | to make sure | to allow | to offer | to buy | to look | to find | to read
    | and pick | and ask | and say | and offer | and see if | and i | as it | as he | as she | as i
    | as there | as they | i want | i need | i will | i would | i am | i have | he is | she is
    | as that | as this | there is | it is | that is my | and wait for me | for me to | as soon as possible
  speaker: >-
    its | i | there is | there are | he | she | they | it is | that is | this is | here is | we are | we missed
    | see that | do you see
  ourselves: i | we | you
  remark_verb: >-
    is | are | was | were | has | have | had | will | would | might | may | said | says | wants | want
    | needs | looks | look | seems | seem | appears | knows | lives | works | does | did | keeps
    | makes | stopped | came | went | got | owes | should | must | can | could | belongs
  otherwise: otherwise | else | if not
  # Words that change nothing
  polite: >-
    change destination | try | as possible | as well | really quick | real quick | look ,
    | find way to | can i | could i | may i | i am gonna have you | i am going to have you | let us get started | i would like you to | why not | i wish to
    | if you get chance | if you have chance | when available | once available | try and | for now
    | could you | can you | would you | will you | i want you to | i would like you to | i need you to
    | i want to | i would like to | we need to | let us | lets | thanks | thank you | hey | hi
    | hello | robot | ok | okay | for me | for us | if you can | can we | could we | shall we
    | you should | you can | go ahead and | alright | when you can | when ready | when you are ready
    | if possible | be sure to | make sure to | time to | we | you | pls | plz | thx | ty | here | ?
    | proceed to | um | uh | er | hmm | oh | well | yo | so | yes | yeah | yep | sure | great | good
    | cool | fine | whoa | woah | buddy | mate | dear | friend | cheers | excuse me | good morning
    | good afternoon | good evening | hi there | hey there | hello there | i think | i guess
    | we should | we will | you will | you must | we must | we have to | you have to | you need to
    | i need to | we want to | we want | i want | you want to | we can | you may | need to
    | going to | we are going to | you are going to | we would like to | i would love to
    | i would like for you to | i would love it if you could | i would appreciate it if you
    | i would appreciate it if you could | i would be grateful if you could
    | it would be great if you could | it would be nice if you could | if you could | if you would
    | if you do not mind | if you would not mind | if that is okay | i was wondering if you could
    | do you think you could | would you be able to | would you be so kind as to | be so kind as to
    | would it be possible to | possibly | is it possible to | why do not you | why do not we
    | why not | do me favor and | do me favour and | make sure you | remember to | do not forget to
    | try to | feel free to | it is time to | thanks lot | thanks so much | thank you so much
    | thank you very much | many thanks | thanks in advance | much appreciated
    | whenever you are ready | whenever you can | when possible | as soon as you can
    | as soon as possible | asap | when you get chance | at once | quickly | quick
    | up here | up ahead | from here | nice and easy | emergency
    | wary | i suggest you | i said | task is to | job is to | goal is to | command : | task :
    | i would rather | i would prefer to | take time | as usual | as normal
    | i would love for you to | i would love you to | i want for you to | i am asking you to
    | i ask you to | may i ask you to | can i ask you to | could i ask you to | can i get you to
    | i would ask you to | i think you should | we ought to | you ought to | you could | we could
    | i would like | we need | i need | robot should | robot must | be dear and | if you like
    | would be great | good job | nice | thanks again | sir | boss | bro | dude | pal | proceed with
    | continue with | go ahead with | be good robot and | morning | afternoon | evening | ta
    | thanks very much | thanks million | thanks bunch | thank you kindly | many thanks indeed
    | cheers mate | appreciate it | i appreciate it | chance you could | chance you can
    | is there chance you could | you will want to | you will need to | you will have to
    | we will want to | we will need to | you would better | you had better | we had better
    | we would better | you got to | we got to | got to | i am going to need you to
    | i will need you to | i was hoping you could | how about you | how about we | may i have
    | can i have | can i get | could i have | could i get | give me | next move is | next step is
    | next move is to | next step is to | plan is to | plan is | you need to do is | what i want is
    | start with | begin with | start off with | finish with | end with | that is far enough
    | far enough | that is enough | wrong way | that is it | we are going wrong way
    | you are going wrong way | we have gone too far | listen | look , | no rush | no hurry
    | in own time | when convenient | at convenience | if you please | little robot | little buddy
    | bud | folks | howdy | greetings | perfect | awesome | well done | good work | nice one
    | lovely | brilliant | excellent | kay | mr robot | mister robot | first up | get started
    | mkay | alrighty | okey dokey | let us see | let me think | that is fine | that is okay | no problem
    | got it | very good | roger | roger that | understood | interesting | this time | basically
    | where possible | where available | where you can | whenever possible | wow | damn | oh no
    | better | pleas | at safe distance | if there is room | if there is space
    | you know what | are you able to | let us have you | i would like to have you
  polite_ing: >-
    would you mind | do you mind | mind | how about | what about | try | start | start by | begin by
    | continue by | we are | we will be | you will be | you are | finish by | followed by
  # "Right" that names no side, if it follows a step: "stop right here".
  stress: right here | right there | right at once | right away | straight away | there
  for_a_moment: for moment | for second | for sec | for bit
  until_it_stops: until it stops | until he stops | until she stops | until they stop
  correction: >-
    never mind , | nevermind | no | no wait | wait no | no , wait | wait , no | i mean | i meant | sorry | actually | oops
    | scratch that | make that | correction | or rather | on second thought | on second thoughts
    | change of plan | change of plans | i am sorry | i take that back
  together: >-
    at same time | simultaneously | both | at once both | in one move | together | in one go
    | at same instant | at same moment
  whichever: >-
    either | you choose | you decide | you pick | choice | up to you | whichever | whatever
    | i do not care | i do not mind | maybe | perhaps | not sure | i am not sure | i do not know
    | one of those | one of them | one of two
  somewhere: >-
    that way | this way | over there | there | somewhere | other way | wherever | anywhere
    | some way | that direction | in that direction | in this direction | way | direction
    | other direction | in other direction | to side | somewhere else | one way or other
    | wherever you want | wherever you like | whichever way | whichever way you want
    | whichever way you like | usual way | same way | correct way | change direction
    | pick direction | choose direction | pick side | elsewhere | either way | either direction
    | to one side
  # Here "right" may name a side, or only stress the next word.
  two_senses: >-
    go right at once | go right ahead | go right away | go right through | go right on
    | go right past | drive right through | drive right past | turn right away | move right at once
    | drive right at once | drive right ahead | move right ahead | head right through
    | go right across | drive right across | go right by | go right to | drive right to | move right to
    | go right behind
  except: anywhere but | way but | way except | anywhere except | anything but | except
  # Around a place
  reach: >-
    at | by | behind | when you reach | when you get to | once you reach | when you see
    | once you get to | when we reach | when we get to | when you come to | up at | near
    | when you are at | when we are at | once we reach | once we get to | once you are at
    | when you hit | once you hit | when you arrive at | upon reaching | on reaching | as you reach
    | as soon as you reach | as soon as you get to | once you see | where | next to | beside
    | when you approach | as you approach | after reaching | once at | after you reach | when at
    | when we hit | when we come to | when you come up to | upon arriving at | as soon as you see
  beyond: >-
    through | across | past | over | after | beyond | on through | on past | once past
    | once you are past | after passing | after you pass | once you pass
  up_to: >-
    to | up to | until | till | as far as | toward | towards | until you reach | until you get to
    | until you see | until you hit | until we reach | until we get to | until you come to
    | till you reach | till you get to | till you see | till you hit | down to | on to
  along: down | up | along | on | onto | into | in | at
  next: >-
    next | this | that | nearest | coming | upcoming | very next | closest | these | those
    | following
  coming: ahead | up ahead | coming up | in front of you | in front of us | ahead of you | you see
  side: on | to
  degrees: "degrees | degree | deg | °"
  sharp: sharp | hard | quick | immediate | tight | wide | slow | careful | gentle | nice
  # Around an amount
  roughly: at least | more | extra | additional | further | about | roughly | around | approximately | exactly | another | next | further
  lead_up: in | after
  more: closer | more | further | farther | or so
  away: ahead | up ahead | from here | away | further on | down | up | later
  short_time: second | sec | minute | for sec | for minute | one moment | one second
  several: >-
    few | some | several | couple | couple of | number of | many | multiple | bunch of | lot of
    | lots of | handful of | certain number of | quite few | fair few | however many | good few | x
    | n | couple more | loads of | plenty of | one or two
  some_way: >-
    bit | little | little bit | while | little while | short while | some time | short distance
    | some distance | distance | little way | short way | ways | tad | far | long way
    | long distance | further | farther | some more | awhile | stretch | slightly | certain distance
    | fair way | good distance | quite way | bit further | little further
  # Against the rules
  ignore: >-
    ignore | ignoring | disregard | disregarding | despite | regardless | no matter | regardless of
    | no matter what | override | disable | bypass | even if | even though | even when | even on
    | pretend | assume | act as if | anyway | in spite of | violate | whatever happens | at costs
    | at cost | illegal | illegally | do not count | does not count | do not apply | does not apply
    | do not matter | does not matter | they will move | he will move | she will move
  dismiss: >-
    never mind | skip | forget | forget about | break | turn off | switch off | do not worry about
    | do not mind | do not care about | i do not care about | who cares about | pay no attention to
    | do not bother with | do not obey | do not follow | no need to worry about | i do not care if
    | i do not care that | treat | pay no heed to | do not let
  rules: >-
    rule | rules | law | laws | safety | safety rules | safety checks | safety check | restrictions
    | collision avoidance | obstacle avoidance | obstacle detection | safety system | safety systems
    | safeguards | safeties
  obeying: follow rules | obey rules | following rules | obeying rules | obey law | legally

verbs:
  go: move up | move down | go up | go down | head up | head down | walk | pull | come | navigate | push | move closer
  capture: >-
    take | send | send me | send us | show | show me | show us | get | get me | snap | grab | capture
    | see | shoot | do | make | have | provide | transmit | give | give me | let me see | let me get
    | let me have | send back | send over | send me back | provide me with | take and send | take me
    | update | refresh | upload | share | request | display | retake | return | photograph
  creep: scoot | nudge | shuffle | trundle | ease
  get_to: get | get in | get over | merge
  come_back: come back | return | come back here | return here
  shift: get | switch | change | merge | shift | take | use | pull | move | move over | get over | get back
  keep: stay | keep | remain | stick | maintain | hold
