"""Words that change a running command without replacing it."""

import re
from dataclasses import dataclass, replace

from wary.clarify import Question
from wary.clarify.targets import aimed_at, asking_which, chosen, things_like
from wary.command import Leg
from wary.domain import Domain
from wary.errors import BadInputError
from wary.language.command import read_command, read_description
from wary.language.lexicon import lexicon_of
from wary.scene import Scene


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
