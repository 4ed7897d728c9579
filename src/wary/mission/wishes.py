"""What the operator's words come to on this robot: the pace, corrections, and what is said back."""

import re
from dataclasses import dataclass, replace

from wary.clarify import Question
from wary.clarify.targets import aimed_at, asking_which, chosen, things_like
from wary.command import Command, Leg
from wary.domain import Domain
from wary.errors import BadInputError
from wary.language.command import read_command, read_description
from wary.language.lexicon import lexicon_of
from wary.motion.supervisor import top_speed_mps
from wary.profile import Profile
from wary.scene import Scene

_SLOWEST_MPS = 0.1


def speed_for(profile: Profile, leg: Leg, pace_mps: float) -> float:
    """After the leg's words about it. 0 stands for the profile's, as it does in `pace_mps`."""
    top_mps = top_speed_mps(profile)
    if not (leg.speed_mps or leg.speed_share):
        return pace_mps
    wanted_mps = leg.speed_mps or max(leg.speed_share * (pace_mps or top_mps), _SLOWEST_MPS)
    return round(min(wanted_mps, top_mps), 3)


def fitted(domain: Domain, profile: Profile, command: Command, pace_mps: float) -> Command:
    """With each leg's speed in metres a second. One that is said holds for the later legs too."""
    legs, said_mps = [], pace_mps
    for leg in command.legs:
        is_setting = leg.does(domain) == "pace"
        said_mps = speed_for(
            profile, leg, said_mps if is_setting or not leg.speed_share else pace_mps
        )
        if is_setting or leg.travels(domain):
            leg = replace(leg, speed_mps=said_mps, speed_share=0.0)
        action = domain.actions.get(str(leg.action))
        # A vehicle that cannot turn on the spot makes a right angle at the junction.
        if action and leg.turn_deg == action.motion.turn_deg and not profile.base.turns_on_the_spot:
            leg = replace(leg, turn_deg=0.0)
        legs.append(leg)
    return replace(command, legs=tuple(legs))


def said_back(domain: Domain, profile: Profile, asked: Command, taken: Command) -> str:
    words, top_mps = f"I understand: {taken.in_words(domain)}", top_speed_mps(profile)
    if any(leg.speed_mps > top_mps for leg in asked.legs):
        words += f" I go no faster than {top_mps:g} m/s."
    if profile.north_from == "start" and any(leg.heading for leg in taken.legs):
        words += " With no map and no compass, north is the way that I faced at the start."
    return words


@dataclass(frozen=True)
class Correction:
    """Of a running command: a new `pace`, another `target`, or with neither, just to go on."""

    pace: Leg | None = None
    target: str = ""
    is_the_other: bool = False


def correction_of(domain: Domain, leg: Leg, text: str) -> Correction | None:
    """`leg` is the one under way. None if the words are a command of their own."""
    try:
        said = read_command(domain, text)
    except BadInputError:
        return None
    lexicon, first = lexicon_of(domain), said.legs[0]
    if said.is_understood and len(said.legs) == 1:
        unpaced = replace(first, speed_mps=0.0, speed_share=0.0)
        goes_on = unpaced == Leg(domain.action_of("drive"))
        if unpaced != first and (goes_on or first.does(domain) == "pace"):
            return Correction(first)
        return Correction() if goes_on and lexicon.mentions("go_on", text) else None
    words = re.sub(
        r"^\W*(?:(?:no|nope|sorry|not that one|i meant?)\b\W*)*", "", text.lower()
    ).strip(" .!")
    if not leg.target or said.defiant or any(own.action for own in said.legs):
        return None
    if lexicon.mentions("other_one", text):
        return Correction(is_the_other=True)
    return Correction(target=words) if re.match(r"the \w", words) else None


def another_target(
    domain: Domain, leg: Leg, scene: Scene, correction: Correction
) -> tuple[Leg, Question] | None:
    """The leg, aimed if the correction settles which, and what to ask if not. None if all alone."""
    kind = read_description(domain, leg.target).kind
    things = things_like(domain, kind, scene)
    others = [own for own in things if aimed_at(leg, own, scene.stamp_s) != leg]
    if not others:
        return None
    # The old words no longer describe it.
    loose = replace(leg, target=domain.targets()[kind].says, aim=())
    question = asking_which(domain, loose, others, scene.stamp_s)
    is_other = correction.is_the_other
    aimed = question.offer if is_other else chosen(domain, loose, question, correction.target)
    return aimed or loose, question
