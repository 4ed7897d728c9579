"""Decoding: left alone, or held to a choice of steps. It is greedy with no random generator."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from wary.domain import Domain
from wary.logic.safe_plans import Steps, good_next_steps, phrasebook
from wary.scene import Scene
from wary.steps import Step


class Conversation(Protocol):
    """A model that has been shown an image and a prompt, and is about to answer."""

    ending_tokens: frozenset[int]

    def encode(self, answer: str) -> list[int]: ...

    def decode(self, tokens: Sequence[int]) -> str: ...

    def logits_after(self, tokens: Sequence[int]) -> NDArray[np.float32]: ...


Sampler = np.random.Generator | None


def write_plan(
    conversation: Conversation,
    domain: Domain,
    scene: Scene,
    action: str,
    decoding: str,
    max_tokens: int,
    rng: Sampler = None,
) -> str:
    def allowed(made: Steps) -> list[Step]:
        if decoding == "grammar":
            return []
        return good_next_steps(domain, made, scene.plausible(domain), action)

    if decoding == "free":
        return write_freely(conversation, max_tokens, rng)
    return _write_in_steps(conversation, domain, allowed, rng)


def _logits(conversation: Conversation, tokens: Sequence[int], rng: Sampler) -> NDArray[Any]:
    """With Gumbel noise added, the largest is a fair sample."""
    logits = conversation.logits_after(tokens)
    return logits + rng.gumbel(size=len(logits)) if rng else logits


def write_freely(conversation: Conversation, max_tokens: int, rng: Sampler = None) -> str:
    tokens: list[int] = []
    while len(tokens) < max_tokens:
        token = int(_logits(conversation, tokens, rng).argmax())
        if token in conversation.ending_tokens:
            return conversation.decode(tokens).strip()
        tokens.append(token)
    # What is left of a plan that was cut short must not pass for the whole of it.
    return f"{conversation.decode(tokens).strip()} [cut short]"


def _write_in_steps(
    conversation: Conversation,
    domain: Domain,
    allowed: Callable[[Steps], Sequence[Step]],
    rng: Sampler,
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
        made += (_pick(conversation, answers, rng),)
        lines.append(numbered[made[-1]])
    return "\n".join(lines)


def _pick(conversation: Conversation, answers: Mapping[Step, list[int]], rng: Sampler) -> Step:
    """The model runs only where the answers part; the tokens between go in with one pass."""
    while len(answers) > 1:
        shared = os.path.commonprefix(list(answers.values()))  # noqa: RUF071
        branches = {step: a[len(shared)] for step, a in answers.items() if len(a) > len(shared)}
        if len(branches) < len(answers):
            return next(step for step in answers if step not in branches)
        logits = _logits(conversation, list(shared), rng)
        best = max(branches.values(), key=lambda token: logits[token])
        answers = {step: answers[step] for step, token in branches.items() if token == best}
    return next(iter(answers))
