# No light and no sign marks the junction that the command names.
format: 1
junctions:
  - {control: none, approach_m: 12, turn: left}
orders: [{command: Turn left at the next intersection., ends_beyond: 1}]
