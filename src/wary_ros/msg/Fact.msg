string PRESENT=present
string ABSENT=absent
string UNSURE=unsure

string name
string state
float64 chance  # calibrated, that the fact is true; NaN where there is none
