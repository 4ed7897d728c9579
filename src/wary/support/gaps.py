"""What a recording lacks. Each is said once, so that a part is never taken for the whole."""

import logging

_log = logging.getLogger(__name__)


class Gaps(list[str]):
    def note(self, words: str) -> None:
        if words not in self:
            _log.warning("%s", words)
            self.append(words)
