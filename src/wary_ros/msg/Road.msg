# The road's shape, in metres from the robot's centre. A measure that is not seen is 0.
float64 left_m   # to our road's left edge
float64 right_m  # to its right edge, so it is negative
float64 line_m   # ahead, to the stop line
float64 near_m   # to a cross street's near edge
float64 far_m    # and to its far edge
