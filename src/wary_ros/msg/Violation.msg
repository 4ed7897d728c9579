string rule
uint32 step     # from 1; 0 stands for the plan as a whole
string[] scene  # the facts of a plausible scene in which the rule breaks
string explanation
