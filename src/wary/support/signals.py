"""The ways in which a process is told to end."""

import signal

_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def note_endings() -> list[int]:
    """From now on they only land in this list, so that the process can end in its own time."""
    caught: list[int] = []
    for number in _ENDINGS:
        signal.signal(number, lambda own, _: caught.append(own))
    return caught


def end_as_on_ctrl_c() -> None:
    """So that a command which is told to end still cleans up."""
    for number in _ENDINGS:
        signal.signal(number, signal.default_int_handler)
