"""What a turn of the mission's state machine leaves for the record."""

from typing import Any

from wary_ros.msg import Event

from wary.mission import messages as m
from wary.mission.doubt import doubt_about, leg_to_look_for
from wary.mission.machine import Mission
from wary.nodes.to_ros import command_fields, scene_message


def event_message(before: Mission, event: m.Event) -> Any:
    """For an event that the machine has taken up; None if it decided nothing."""
    domain, command = before.domain, before.command
    match event:
        case m.Commanded(text=text):
            return Event(kind=Event.COMMAND, text=text)
        case m.Answered(text=text):
            return Event(kind=Event.ANSWER, text=text)
        case m.Observed(scene=scene):
            doubt = doubt_about(domain, scene, leg_to_look_for(domain, command), before.profile)
            kind, result = Event.LOOK, (doubt.cause, doubt.reason) if doubt else ("", "")
        case m.Clarified(question=asked):
            scene = before.scene
            kind, result = Event.CLARIFY, (asked.category.value, asked.text) if asked else ("", "")
        case _:
            return None
    return Event(
        kind=kind,
        result=result[0],
        text=result[1],
        scene=scene_message(scene),
        **command_fields(command),
    )
