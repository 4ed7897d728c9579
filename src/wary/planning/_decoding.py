"""Greedy decoding: left alone, or held to a choice of steps."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from wary.domain import Domain
from wary.logic._safe_plans import Steps, phrasebook
from wary.steps import Step


class Conversation(Protocol):
    """A model that has been shown an image and a prompt, and is about to answer."""

    ending_tokens: frozenset[int]

    def encode(self, answer: str) -> list[int]: ...

    def decode(self, tokens: Sequence[int]) -> str: ...

    def logits_after(self, tokens: Sequence[int]) -> NDArray[np.float32]: ...


def write_freely(conversation: Conversation, max_tokens: int) -> str:
    tokens: list[int] = []
    while len(tokens) < max_tokens:
        token = int(conversation.logits_after(tokens).argmax())
        if token in conversation.ending_tokens:
            return conversation.decode(tokens).strip()
        tokens.append(token)
    # What is left of a plan that was cut short must not pass for the whole of it.
    return f"{conversation.decode(tokens).strip()} [cut short]"


def write_in_steps(
    conversation: Conversation, domain: Domain, allowed: Callable[[Steps], Sequence[Step]]
) -> str:
    """The model picks each step from those allowed, until it has picked one that moves."""
    book = phrasebook(domain)
    made: Steps = ()
    lines: list[str] = []
    while not (made and domain.actions[made[-1].action].moves):
        options = allowed(made) or [step for step in book if step not in made]
        numbered = {step: f"{len(made) + 1}. {book[step]}" for step in options}
        answers = {
            s: conversation.encode("\n".join([*lines, line])) for s, line in numbered.items()
        }
        made += (_pick(conversation, answers),)
        lines.append(numbered[made[-1]])
    return "\n".join(lines)


def _pick(conversation: Conversation, answers: Mapping[Step, list[int]]) -> Step:
    """The model runs only where the answers part; the tokens between go in with one pass."""
    while len(answers) > 1:
        shared = os.path.commonprefix(list(answers.values()))  # noqa: RUF071
        branches = {step: a[len(shared)] for step, a in answers.items() if len(a) > len(shared)}
        if len(branches) < len(answers):
            return next(step for step in answers if step not in branches)
        logits = conversation.logits_after(list(shared))
        best = max(branches.values(), key=lambda token: logits[token])
        answers = {step: answers[step] for step, token in branches.items() if token == best}
    return next(iter(answers))
