# Turns of phrase about traffic, for a domain that names this list under `words.lists`.

paraphrases:
  - ['\bstop sing\b', 'stop sign']
  - ['\b(?:move|get) (?:over (?:a|one) lane|(?:a|one) lane(?: over)?)\b', 'change lanes']
  - ['\bpull (?:off )?(?=to the (?:left|right)\b(?! of| lane))', 'pull over ']
  - ['\bmove (?=to the (?:left|right) (?:near|behind|next to|in front))', 'change lanes ']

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
  creep: coast | cruise | cruise on
  await: >-
    give right of way to | yield right of way to | cede right of way to | grant right of way to
