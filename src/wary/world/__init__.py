"""One model of what is around the robot: its own motion, the ground, things and junctions."""
