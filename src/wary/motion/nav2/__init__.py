"""Nav2 as the motion back end: it finds and drives the way, within the supervisor's limit."""
