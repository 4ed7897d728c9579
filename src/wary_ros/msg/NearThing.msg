string label             # empty if no camera has named it
float32[2] place_m       # ahead of the robot, and to its left
float32[2] velocity_mps  # over the ground, along the same axes; zero while it stands
float32 width_m
bool is_seen             # or else only remembered
