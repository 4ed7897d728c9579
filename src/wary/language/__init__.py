"""Reads plans and commands. Every word has to be accounted for; none is skipped unread."""
