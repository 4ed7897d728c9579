std_msgs/Header header  # of the frame, so the stamp is the time of capture
Fact[] facts
SeenObject[] objects
string[] in_view        # variables that are surely there, even if their state is unsure
float64 score           # the chance that no fact is wrong, or the paper's; see perception.score
string fault            # why the frame could not be used; every fact is then unsure
string[] looks          # in words, each further look that went into the scene
bool unfamiliar         # the drift alarm: this is not the place that was calibrated for
bool repeated           # the frame is the one before it, to the last bit
float64[3] view_deg     # the bearings of the frame's left and right edges, and the rise of its top
string close_ahead      # whether something stands right before the camera: a Fact's state, or empty
Road road
