"""What the page says about a mission that is over, by its outcome."""

from dataclasses import dataclass
from typing import Literal

Mood = Literal["ready", "moving", "standing", "asking", "stopped", "done", "failed"]


@dataclass(frozen=True)
class Ending:
    mood: Mood
    title: str
    advice: str = ""
    if_resumable: str = ""


# `stopped` is a mission that a stop of the base has broken off.
ENDINGS = {
    "done": Ending("done", "Mission done"),
    "shadow": Ending("ready", "Decided, and not driven", "Press Arm to let the robot move."),
    "cancelled": Ending("ready", "Mission cancelled"),
    "stopped": Ending("ready", "Mission broken off by a stop"),
    "bad_command": Ending("failed", "Command refused", "Put it another way."),
    "unclear": Ending("failed", "Mission dropped", "Give the command again, with what it lacked."),
    "unsure": Ending("failed", "Mission given up", "Check the camera's view, or move the robot."),
    "refused": Ending("failed", "Mission refused", "Give a command that the robot may carry out."),
    "blocked": Ending(
        "failed",
        "Mission blocked",
        "If something is in the way, clear it or choose another way.",
        " Resume waits once more.",
    ),
    "failed": Ending("failed", "Mission failed", "Check the part that it names, and the nodes."),
}
