"""A clarifier that writes its own questions, by either of MM-IGLU's strategies.

`two_step` first answers Yes or No, and writes a question only after a No. `monolithic` writes
either "I can execute it." or a question. Training on both at once is the paper's multi-task mode.
"""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

import torch

from wary.clarify.learned.speakers import Prompt, Speaker
from wary.support.fitting import fit

Strategy = Literal["two_step", "monolithic"]
Task = Literal["classify", "generate"]
Prompter = Callable[[Task], Prompt]
"""One command in its scene, as each task words it."""

CAN_EXECUTE = "I can execute it."
_BATCH = 16


def examples_of(
    prompter: Prompter, question: str, strategy: Strategy, multitask: bool
) -> list[tuple[Prompt, str]]:
    """An empty question means a clear command."""
    examples = []
    if strategy == "two_step" or multitask:
        examples.append((prompter("classify"), "No" if question else "Yes"))
    if strategy == "monolithic" or multitask or question:
        examples.append((prompter("generate"), question or CAN_EXECUTE))
    return examples


def chance_of_asking(speaker: Speaker, prompter: Prompter, strategy: Strategy) -> float:
    with torch.no_grad():
        if strategy == "monolithic":
            return 1 - math.exp(speaker.log_likelihoods([(prompter("generate"), CAN_EXECUTE)])[0])
        both = speaker.log_likelihoods([(prompter("classify"), word) for word in ("No", "Yes")])
        return float(both.softmax(0)[0])


def written_question(speaker: Speaker, prompter: Prompter) -> str:
    return speaker.say(prompter("generate"), but_not=CAN_EXECUTE)


def fine_tune(
    speaker: Speaker, examples: Sequence[tuple[Prompt, str]], learning_rate: float, checkpoint: Path
) -> None:
    """One pass over the examples. It resumes from the checkpoint."""

    def likeness(example: tuple[Prompt, str]) -> tuple[str, int, int]:
        """A batch reads a picture once, and is otherwise padded to its longest text."""
        prompt, answer = example
        if prompt.image:
            return str(prompt.image), 0, 0
        return "", len(answer) // 30, len(prompt.text) // 40

    ordered = sorted(examples, key=likeness)
    batches = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
    random.Random(0).shuffle(batches)

    def loss_at(step: int) -> Iterator[tuple[torch.Tensor, float]]:
        # Each picture's share by itself, or the shorter would be padded to the longer.
        for _, shown in itertools.groupby(batches[step], lambda example: example[0].image):
            part = list(shown)
            # A long question must not drown out the one token that decides whether to ask.
            words = torch.tensor([len(answer.split()) for _, answer in part])
            likelihoods = speaker.log_likelihoods(part)
            losses = -likelihoods / words.to(likelihoods).sqrt()
            yield losses.sum() / len(batches[step]), losses.mean().item()

    fit(speaker.weights, loss_at, len(batches), learning_rate, checkpoint)
