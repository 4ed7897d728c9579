"""Can this command be carried out here? If not, one question; and what the answer changes."""

from wary.clarify._answers import answered
from wary.clarify._question import Category, Question
from wary.clarify._questions import about_places as about_places
from wary.clarify._questions import clarify, question_about
from wary.clarify.clarifier import Clarifier
from wary.language.command import read_command

__all__ = [
    "Category",
    "Clarifier",
    "Question",
    "answered",
    "clarify",
    "question_about",
    "read_command",
]
