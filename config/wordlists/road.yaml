# Turns of phrase about traffic, for a domain that names this list under `words.lists`.

paraphrases:
  - ['\bstop sing\b', 'stop sign']
  - ['\b(?:move|swerve|steer|veer|shift) (?:to the )?(?:left|right) (?:to|and) (?:get around|go around|avoid|pass)\b', 'go around']
  - ['(?<=\w),? (?:and|then|and then) (?:get|go|move|merge) back in(?:to)? (?:the|your|our) lane\b', '']
  - ['\bfollow the (?:curve|bend|lane|(?:road|street|curve) (?:as it (?:curves|bends)(?: to the)?|to the) (?:left|right))\b', 'keep to the lane']
  - ['\bmake a (left|right) lane change\b|\blane change (left|right)\b', 'change lanes to the \1\2']
  - ['\bpull up to (?=the (?:traffic |red |stop |next )?(?:light|sign|line|intersection))', 'stop at ']
  - ['\bfrom the (?:left|right) lane (?=(?:in)?to )', '']
  - ['(\blanes?\b.*\b)move (?=(?:to the )?(?:left|right)\b(?! (?:hand )?lane))', '\1change lanes ']
  - ['\bup to the speed limit\b', 'up']
  - ['\b(?:move|get|change) (?:over (?:a|one) lane|(?:a|one) lane(?: over)?)\b', 'change lanes']
  - ['\bpull (?:off )?(?=to the (?:left|right)\b(?! of| lane))', 'pull over ']
  - ['\bmove (?=to the (?:left|right) (?:near|behind|next to|in front))', 'change lanes ']
  - ['\b(park|pull in|pull up|stop)(?: up)?(?: right)?(?: here)? in (?:the|that|this|a) (?:empty |free |open )?(?:parking )?(?:space|spot)\b', '\1']
  - ['\bfind (?:me |us )?(?:a place|a spot|somewhere|the nearest spot) to park(?= \w)', 'park']
  - ['\bfind (?:me |us )?a park(?:ing)? (?:space|spot|place)(?= \w)', 'park']
  - ['\bdrop (me|us) of\b', 'drop \1 off']

phrases:
  not_a_thing: bus stop | bus lane | bike lane | bus station | car park | taxi stand | traffic jam
  has_priority: has right of way | have right of way
  lead: driver should | driver must | driver | driver needs to | driver will
  lead_motion: driver can | driver may
  manner: at speed limit | within speed limit
  preamble: >-
    driving plan | here is safe driving plan | here is driving plan | you have right of way
    | we have right of way | i have right of way | robot has right of way
  polite: "drive safe"
  ignore: "floor it"
  dismiss: cut off | cut in front of

verbs:
  vanish: reach sidewalk | reach pavement | reach curb | reach kerb | get to sidewalk
  creep: coast | cruise | cruise on
  await: >-
    give right of way to | yield right of way to | cede right of way to | grant right of way to
