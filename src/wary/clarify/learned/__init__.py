"""Learned models of when to ask, and of what kind the question is. They know no domain."""
