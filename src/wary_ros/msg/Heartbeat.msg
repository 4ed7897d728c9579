string node
string instance  # differs each time that the node starts
string problem   # why the node cannot do its job now; empty if it can
string warning   # what the operator should know, though the node goes on
uint32 stops     # of the base: how often it has been stopped, so that a short stop is not missed
