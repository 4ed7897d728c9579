string node
string instance  # differs each time that the node starts
string problem   # why the node cannot do its job now; empty if it can
