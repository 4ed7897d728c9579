"""A local model's side of a chat, from text to tokens. It needs neither torch nor transformers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image, ImageOps
from tokenizers import Tokenizer

from wary.planning._confidence import spelling
from wary.support.images import Frame

# They stand for the prompt, the answer and the follow-up while the chat template is filled in.
MARKS = "\ue000\ue001\ue002"
PADDING = (122, 116, 104)


def squared(frame: Frame) -> Image.Image:
    """LLaVA's processor would crop the sides off a frame that is not square."""
    side_px = max(frame.shape[:2])
    return ImageOps.pad(Image.fromarray(frame), (side_px, side_px), color=PADDING)


def pixels_of(frame: Frame, side_px: int) -> Frame:
    """As SmolVLM's processor sizes a picture."""
    return np.array(squared(frame).resize((side_px, side_px), Image.Resampling.LANCZOS))


@dataclass(frozen=True)
class Chat:
    """`opening` and `follow_up` are the template, filled in with one and with all of the marks.

    The first `replaced` tokens of either stand for the picture, which takes `picture_tokens`.
    """

    tokenizer_json: str
    opening: str
    follow_up: str
    replaced: int
    picture_tokens: Sequence[int]
    image_token: int
    end_token: int

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.tokenizer_json)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def control_tokens(self) -> dict[int, str]:
        return {n: own.content for n, own in self._tokenizer.get_added_tokens_decoder().items()}

    @cached_property
    def answer_tokens(self) -> dict[int, str]:
        vocabulary = self._tokenizer.get_vocab().items()
        return {number: token for token, number in vocabulary if spelling(token) in ("yes", "no")}

    def as_text(self, text: str) -> str:
        """Break up whatever the tokenizer would take for one of its control tokens."""
        for token in self.control_tokens.values():
            text = text.replace(token, f"{token[0]} {token[1:]}") if token.strip() else text
        return text

    def rendered(self, *turns: str) -> str:
        """A prompt; or a prompt, its answer and a further question."""
        template = self.follow_up if turns[1:] else self.opening
        return re.sub(f"[{MARKS}]", lambda mark: turns[MARKS.index(mark[0])], template)

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens), skip_special_tokens=False))

    def tokens_of(self, rendered: str, with_picture: bool = True) -> list[int]:
        if not with_picture:
            return [token for token in self.encode(rendered) if token != self.image_token]
        return [*self.picture_tokens, *self.encode(rendered)[self.replaced :]]
