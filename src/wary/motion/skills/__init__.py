"""The course that each skill lays, and what keeps a robot from having a skill."""

from dataclasses import replace

from wary.command import Leg
from wary.domain import Domain
from wary.language.command import names_a_goal
from wary.motion.course import Course
from wary.motion.seen_course import SeenCourse
from wary.motion.skills._approach import Approach, Pursuit
from wary.motion.skills._in_lane import LineStop, Shift
from wary.motion.skills._on_the_spot import Reversal, Spin
from wary.motion.ways import RouteSource, WayCourse
from wary.profile import Profile
from wary.scene import Scene
from wary.world.model import World


def refusal(domain: Domain, profile: Profile, leg: Leg) -> str:
    """Why this robot cannot do the leg anywhere, or nothing."""
    does, topics, why = leg.does(domain), profile.topics, ""
    if does in ("turn", "back_up") and not profile.base.turns_on_the_spot:
        why = "this vehicle neither turns on the spot nor reverses"
    elif does == "back_up" and not (topics.scan or topics.cloud):
        why = "no lidar shows me the ground behind"
    elif does == "back_up" and not profile.executor.reverse_mps:
        why = "executor.reverse_mps is 0"
    elif does == "go_round" and not topics.has_range:
        why = "with no range sensor I cannot tell where a thing ends"
    elif does in ("change_lane", "pull_over") and not profile.knows_lanes:
        why = "I have no map, and do not read the road"
    elif does == "drive" and names_a_goal(domain, str(leg.action)):
        why = "that action only drives straight on; the domain needs a go_to skill for it"
    return why and f'I cannot do "{leg.in_words(domain, "")}": {why}.'


def lay_course(
    world: World, leg: Leg, action: str, approved: Scene, ways: RouteSource | None
) -> Course:
    """`action` is the approved step that moves."""

    def along_the_road(own: Leg) -> SeenCourse | WayCourse:
        own = replace(own, action=action)
        return WayCourse(world, ways, own) if ways else SeenCourse(world, own, approved)

    match leg.does(world.domain):
        case "turn":
            return Spin(world, leg)
        case "back_up":
            return Reversal(world, leg)
        case "go_to" | "go_round":
            return Approach(world, leg, ways)
        case "follow":
            return Pursuit(world, leg, ways)
        case "change_lane" | "pull_over":
            return Shift(world, leg, approved, ways, along_the_road)
        case "stop_at":
            return LineStop(world, leg, ways, along_the_road)
    return along_the_road(leg)
