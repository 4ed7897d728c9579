"""A vision-language planner for ground robots that does not act on what it is unsure of.

docs/python.md lists the public names. A module or name that starts with an underscore is private.
"""

__version__ = "0.2.0"
