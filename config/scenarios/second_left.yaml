# No light and no sign marks the junctions that the command counts.
format: 1
junctions:
  - {control: none, approach_m: 6}
  - {control: none, approach_m: 10, turn: left}
orders: [{command: Take the second left., ends_beyond: 2}]
