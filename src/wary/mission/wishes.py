"""What the operator's words come to on this robot: the pace, and what is said back."""

from dataclasses import replace

from wary.command import Command, Leg
from wary.domain import Domain
from wary.motion.supervisor import top_speed_mps
from wary.profile import Profile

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
