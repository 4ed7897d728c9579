"""Episodes in CARLA, staged through its bridge, and scored and labelled from its truth."""
