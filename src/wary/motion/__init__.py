"""From approved steps to velocities: the route, the run-time monitor and the base's latch."""
