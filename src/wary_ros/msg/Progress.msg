# How far the executor is with its latest plan.
string plan_id
int32 step      # which of the verdict's steps it is at, from 0; -1 once the plan has ended
string cause    # why it stands, or empty: step, signal, rule, person, obstacle, unseen, sensor,
                # looking, route or node
string footing  # once it has ended, how it could go on: done, unmoved, on_route, off_route or lost
