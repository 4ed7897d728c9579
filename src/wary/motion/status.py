"""The executor's words that the console tells its steps by."""

MOVING = "Moving: "
TO_THE_LINE = f"{MOVING}up to the line."
