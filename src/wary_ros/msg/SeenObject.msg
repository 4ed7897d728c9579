string label
float64[4] box      # left, top, right and bottom, as shares of the frame
float64 confidence
float64 score       # the paper's perception score
bool matters        # near and likely enough to count toward a fact
