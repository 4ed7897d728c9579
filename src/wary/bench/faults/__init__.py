"""Breaks the running stack while the simulated robot moves, and watches what the wheels do."""
