"""Whether a mission that was broken off can go on, and how."""

from dataclasses import dataclass
from typing import Literal

from wary.command import Command, Leg
from wary.mission.state import Mission, Phase
from wary.scene import State

Way = Literal["same_plan", "same_leg", "next_leg"]
_BROKEN_OFF = ("blocked", "failed", "cancelled", "shadow", "unsure", "refused")
_MAY_BACK_UP = " If I have lost sight of the light, I may first back up to its line."


@dataclass(frozen=True)
class Offer:
    """It has a `way` with `words`, or a `refusal`, or neither if nothing was broken off."""

    way: Way | None = None
    words: str = ""
    refusal: str = ""


def left_by(ended: Mission, outcome: str, earlier: Mission | None) -> Mission | None:
    """Words that ask for no drive, such as "stop", leave the earlier command to be resumed."""
    command = ended.command
    is_left = outcome in _BROKEN_OFF and command.is_understood and not ended.is_guarding
    if is_left and not command.only_stands(ended.domain):
        return ended
    asks_for_none = outcome in ("done", "bad_command") and not (ended.plan_id or ended.is_guarding)
    return earlier if asks_for_none else None


def _is_absolute(state: Mission, leg: Leg) -> bool:
    """Its words mean the same from anywhere."""
    does = leg.does(state.domain)
    return bool(does in ("go_to", "turn") and (leg.place or leg.heading or leg.aim))


def _may_back_up(state: Mission) -> bool:
    domain, profile = state.domain, state.profile
    seen = (name for name, own in state.scene.facts.items() if own != State.ABSENT)
    return profile.can_reverse and any(map(domain.variable_of, seen))


def offer_of(state: Mission) -> Offer:
    if state.phase != Phase.IDLE or not (rest := state.broken_off):
        return Offer()
    domain, legs, footing = state.domain, rest.command.legs, state.placed.footing
    words = Command(legs).in_words(domain)
    if not rest.plan_id:
        return Offer("same_leg", words)
    anew = f"Give a new command for what is left of this: {words}"
    if state.placed.plan_id != rest.plan_id or footing == "lost":
        return Offer(refusal=f"I no longer know where I am along the way that I left. {anew}")
    if footing is None:
        return Offer(refusal="I am still coming to a stop.")
    if rest.phase != Phase.EXECUTING or footing == "unmoved":
        return Offer("same_leg", words)
    if footing == "on_route":
        return Offer("same_plan", words + _MAY_BACK_UP * _may_back_up(rest))
    if footing == "done":
        return Offer("next_leg", Command(legs[1:]).in_words(domain)) if legs[1:] else Offer()
    if _is_absolute(state, legs[0]):
        return Offer("same_leg", words)
    return Offer(refusal=f"I cannot go on along that route from where I stand. {anew}")
