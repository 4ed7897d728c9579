builtin_interfaces/Time stamp  # when the plan was judged
string plan_id
string plan
Leg leg
Scene scene
Step[] steps
Violation[] violations
bool approved
float64 decision_score         # the one that was held against the threshold
float64 fmdp_score             # NaN with no calibration
float64 threshold
float64 confidence             # the planner's; NaN where it gave none
bool certified                 # for every safety rule
string reason
string[] certified_rules       # a set with only some labels certifies only some
string opinion                 # what a model made of the picture by itself; empty: none was asked
bool is_opposed                # it would not go
