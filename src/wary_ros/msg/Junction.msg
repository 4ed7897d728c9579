# The next junction: on a taught route or a lane map, or else one that has been seen.
float64 line_ahead_m  # to its hold line; infinite where there is none, and NaN off the route
string[] actions      # the manoeuvres that it offers; empty where they are not known
string[] places       # the names of the places that the executor knows
