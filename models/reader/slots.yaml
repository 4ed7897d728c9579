# What fills the slots of templates.txt. A word that stands twice is drawn twice as often.
kinds:  # each as the domain says it, with its nouns and the share that is said with a colour
  car:
    nouns: car|car|truck|truck|bus|van|suv|taxi|sedan|jeep|pickup|minivan|trailer|vehicle|cab
    coloured: 0.55
  person:
    nouns: person|man|man|woman|guy|lady|kid|pedestrian|cyclist|worker|girl|boy|motorcycle
    coloured: 0.05
  bench: {nouns: bench, coloured: 0.05}
  dog: {nouns: dog, coloured: 0.05}
  suitcase: {nouns: suitcase, coloured: 0.05}
  fire hydrant: {nouns: hydrant|fire hydrant, coloured: 0.05}
colours: red|orange|yellow|green|blue|white|white|black|black|grey|gray|silver|brown
things:  # the kinds that each slot stands for
  vehicle: car
  person: person
  thing: car|person|bench|dog|suitcase|fire hydrant|car|car|person
words:
  place: mail room|depot|front desk|lab|loading dock|charger|main gate|shed
  scenery: door|doorway|wall|hallway|table|shelf|stairs|window|box|fence|tree|bank|brick building|church|shop|awning|bridge|park|lamp post|mailbox|gate|plant|opening|room|sign board|scaffolding|cafe
