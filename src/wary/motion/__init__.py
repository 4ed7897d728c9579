"""From approved steps to velocities: routes, hold lines, the supervisor and the base's latch."""
