"""The errors that wary explains to its user in one line."""

__all__ = ["BadInputError", "UnavailableError", "WaryError"]

# The exit status of a command or a node that one of these has ended.
BAD_INPUT_STATUS = 2


class WaryError(Exception):
    """Something that the user can mend; the message names the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.split()))


class BadInputError(WaryError, ValueError):
    """A file, a setting or a text cannot be used."""


class UnavailableError(WaryError, RuntimeError):
    """A model, a device or a program that is needed cannot be had."""
