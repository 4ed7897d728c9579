string label
float64[4] box      # left, top, right and bottom, as shares of the frame
float64 confidence
float64 score       # the paper's perception score
bool matters        # near and likely enough to count toward a fact
string[] facts      # those that this object alone keeps from being absent
float64 ahead_m     # from the robot's centre; NaN where the picture cannot tell
float64 left_m
float64 width_m
string[] sure       # the facts that this object alone would make present
float64 top_m       # above the ground
string[] faces      # those that a light may have: round, left, right or straight; none if unread
string[] in_view    # the variables that it surely is, even if its state is unsure
float32[] colours   # the share of it that is red, orange, yellow, green, blue, purple, pink, brown,
                    # white, grey and black; none if unread
