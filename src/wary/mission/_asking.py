"""From an unclear command to a question, by way of a model's readings where they may help."""

from dataclasses import replace

from wary.clarify import Question
from wary.clarify.proposals import may_propose, offering
from wary.mission import messages as m
from wary.mission._phases import Result, after, enter, finish
from wary.mission.state import Mission, Phase
from wary.motion.skills import refusal


def unclear(state: Mission, question: Question, now_s: float) -> Result:
    command, profile = state.command, state.profile
    if (
        not may_propose(profile, command, question)
        or state.questions >= profile.mission.max_questions
    ):
        return ask(state, question, now_s)
    status = "I do not know these words. Thinking what they may mean."
    state = enter(replace(state, unread=question), Phase.PLANNING, status, now_s)
    return state, [m.Propose(state.request, command.said, state.scene, state.places)]


def proposed(state: Mission, readings: tuple[str, ...], now_s: float) -> Result:
    """If the model fails or has nothing, the grammar's question is asked."""
    assert state.unread
    domain, profile = state.domain, state.profile
    offer = offering(
        domain, state.command, readings, state.places, lambda leg: not refusal(domain, profile, leg)
    )
    result = ask(replace(state, unread=None), offer or state.unread, now_s)
    return after(m.Turn("propose", text=offer.text), result) if offer else result


def ask(state: Mission, question: Question, now_s: float) -> Result:
    if state.questions >= state.profile.mission.max_questions:
        return finish(state, "unclear", f"The command is still not clear: {question.text}")
    state = replace(state, question=question, questions=state.questions + 1)
    if question.candidates and question.stamp_s == state.scene.stamp_s:
        state = replace(state, aimed_in=state.scene)
    status = f"{state.misheard} {question.text}".lstrip()
    return enter(replace(state, misheard=""), Phase.ASKING, status, now_s), []
