"""The errors that wary explains to its user in one line."""


class WaryError(Exception):
    """Something that the user can mend; the message names the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.split()))


class BadInputError(WaryError, ValueError):
    """A file, a setting or a text cannot be used."""


class UnavailableError(WaryError, RuntimeError):
    """A model, a device or a program that is needed cannot be had."""
