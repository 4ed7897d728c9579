"""Can this command be carried out here? If not, one question; and what the answer changes."""

from wary.clarify._answers import answered
from wary.clarify._question import Category, Question
from wary.clarify._questions import about_places, clarify, question_about
from wary.clarify.clarifier import Clarifier
from wary.language.command import read_command

__all__ = [
    "Category",
    "Clarifier",
    "Question",
    "about_places",
    "answered",
    "clarify",
    "question_about",
    "read_command",
]
