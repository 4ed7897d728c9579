"""The embedded street: a stand-in for a robot and its surroundings, drawn by MuJoCo.

This is the one part of wary that knows about traffic, since it is the world of the driving domain.
Its ground truth goes to the scorer alone, and never to the stack.
"""
