"""Plans from a model on a server. A JSON schema takes the place of our own decoding."""

import base64
import itertools
import json
import math
from collections.abc import Callable
from typing import Any

from wary.domain import Domain
from wary.language.prompt import CONFIDENCE_QUESTION
from wary.logic.safe_plans import good_plans, phrasebook
from wary.planning._confidence import yes_no_confidence
from wary.planning.server import Server
from wary.profile import PlannerSettings
from wary.scene import Scene
from wary.support.images import Frame, encode_image

_SIDE_PX = 768
_MAX_CHOICES = 24
_MAX_STEPS = 6
# For the braces and quotes around the steps.
_JSON_TOKENS = 200


def _numbered(sentences: list[str]) -> str:
    return "\n".join(f"{number}. {text}" for number, text in enumerate(sentences, 1))


class ServedModel:
    def __init__(self, domain: Domain, settings: PlannerSettings) -> None:
        self._domain, self._settings, self._server = domain, settings, Server(settings.server)

    def watch(self, frame: Frame) -> None:
        """A server keeps nothing for us."""

    def write(
        self, frame: Frame, prompt: str, scene: Scene, action: str, checkpoint: Callable[[], None]
    ) -> tuple[str, Callable[[], float | None]]:
        conversation = _Conversation(self._server, self._settings, frame, prompt, checkpoint)
        text = conversation.write_plan(self._domain, scene, action)
        return text, lambda: conversation.confidence(text)


class _Conversation:
    def __init__(
        self,
        server: Server,
        settings: PlannerSettings,
        frame: Frame,
        prompt: str,
        checkpoint: Callable[[], None],
    ) -> None:
        self._server, self._settings, self._checkpoint = server, settings, checkpoint
        parts: list[dict[str, Any]] = [{"type": "text", "text": prompt}]
        if settings.server.sends_image:
            picture = base64.b64encode(encode_image(frame, "jpeg", _SIDE_PX)).decode()
            url = f"data:image/jpeg;base64,{picture}"
            parts.insert(0, {"type": "image_url", "image_url": {"url": url}})
        self._opening = {"role": "user", "content": parts}

    def _complete(self, *turns: dict[str, str], **options: Any) -> dict[str, Any]:
        request = {"model": self._settings.model, "messages": [self._opening, *turns]}
        return self._server.complete(request | {"temperature": 0, **options}, self._checkpoint)

    def write_plan(self, domain: Domain, scene: Scene, action: str) -> str:
        book, decoding = phrasebook(domain), self._settings.decoding
        if decoding == "free":
            choice = self._complete(max_tokens=self._settings.max_new_tokens)
            text = self._text_of(choice)
            return f"{text} [cut short]" if choice.get("finish_reason") == "length" else text
        if decoding == "shielded":
            found = itertools.islice(
                good_plans(domain, scene.plausible(domain), action), _MAX_CHOICES
            )
            written = ([book[step] for step in steps] for steps in found)
            if plans := {" ".join(sentences): sentences for sentences in written}:
                chosen = self._structured("plan", {"type": "string", "enum": list(plans)})
                if not (isinstance(chosen, str) and chosen in plans):
                    raise self._server.failure("its plan does not keep to the schema")
                return _numbered(plans[chosen])
        step = {"type": "string", "enum": list(book.values())}
        schema = {"type": "array", "items": step, "minItems": 1, "maxItems": _MAX_STEPS}
        steps = self._structured("steps", schema)
        if not (isinstance(steps, list) and steps and all(s in step["enum"] for s in steps)):
            raise self._server.failure("its plan does not keep to the schema")
        return _numbered(steps)

    def _text_of(self, choice: dict[str, Any]) -> str:
        if not isinstance(text := choice["message"].get("content"), str):
            raise self._server.failure("its reply has no text")
        return text.strip().encode(errors="replace").decode()

    def _structured(self, key: str, value: dict[str, Any]) -> Any:
        schema = {
            "type": "object",
            "properties": {key: value},
            "required": [key],
            "additionalProperties": False,
        }
        form = {
            "type": "json_schema",
            "json_schema": {"name": key, "schema": schema, "strict": True},
        }
        tokens = self._settings.max_new_tokens + _JSON_TOKENS
        text = self._text_of(self._complete(response_format=form, max_tokens=tokens))
        try:
            return json.loads(text)[key]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise self._server.failure("its plan does not keep to the schema") from None

    def confidence(self, plan: str) -> float | None:
        choice = self._complete(
            {"role": "assistant", "content": plan},
            {"role": "user", "content": CONFIDENCE_QUESTION},
            max_tokens=1,
            logprobs=True,
            top_logprobs=20,
        )
        try:
            listed = choice["logprobs"]["content"][0]["top_logprobs"]
            chances = [(str(own["token"]), math.exp(own["logprob"])) for own in listed]
        except (KeyError, IndexError, TypeError, OverflowError):
            return None
        total = sum(chance for _, chance in chances)
        return yes_no_confidence(chances, max(1 - total, 0.0)) if total <= 1.01 else None
