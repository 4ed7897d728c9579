string action
string[] until_facts  # a wait lasts until one of these holds...
bool until_holds      # ...or, if this is false, until none does
string text           # the plan's own words
