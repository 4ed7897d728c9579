# One turn of a mission, with all that it takes to decide it again. Plans are in the verdicts.
string COMMAND=command  # text: the operator's words; result: resumed or retried, for the rest of one
string LOOK=look        # result: the doubt's cause, or empty; text: its reason
string CLARIFY=clarify  # result: the question's category, or empty; text: the question
string PROPOSE=propose  # text: the question that offers a model's readings in its place
string ANSWER=answer    # text: the operator's words
string READING=reading  # text: what the robot has understood; result: unread, for an answer
string PICTURE=picture  # scene: that of a picture which was asked for
string END=end          # result: the outcome; text: its reason

string kind
string result
string text
Leg[] legs              # the command as it stood; see Clarify.srv
string[] leftover
bool defiant
string said
Scene scene
string[] remarks
