# One manoeuvre of a command. An empty text, or a zero, means "not given".
string action
string landmark
uint32 count        # at the first, second, ... landmark
float64 distance_m
string[] choices    # the actions named, where there is no single one
string joined_by    # "and" or "or", between the choices
string[] forbidden
string uncounted    # what the command wants an unstated number of
