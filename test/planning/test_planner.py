"""The planner, with the real SmolVLM and with a tiny random LLaVA in 4 bits."""

import copy
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from bitsandbytes.nn import Linear4bit
from scipy.special import log_softmax, softmax

from common import DOMAIN, PROFILE, scene, tiles
from tiny_llava import save_tiny_llava
from wary.command import Leg
from wary.errors import BadInputError, UnavailableError
from wary.language.prompt import prompt_for
from wary.logic import verify
from wary.planning import Planner, yes_no_confidence
from wary.planning._compiled import CompiledModel
from wary.planning.conversation import LocalConversation
from wary.planning.likelihood import Answer, Likelihood

LEFT = Leg("turn_left", "traffic_light")


def settings(**changes):
    return PROFILE.planner.model_copy(update=changes)


def profile(**changes):
    return PROFILE.model_copy(update={"planner": settings(**changes)})


def decoding(planner, how, most_tokens=12):
    """The same weights, decoded another way."""
    other = copy.copy(planner)
    other._writer = writer = copy.copy(planner._writer)
    changes = {"decoding": how, "max_new_tokens": most_tokens}
    writer._settings = writer._settings.model_copy(update=changes)
    return other


@pytest.fixture(scope="module")
def smolvlm():
    return Planner(DOMAIN, PROFILE)


@pytest.fixture(scope="module")
def torch_smolvlm():
    return Planner(DOMAIN, profile(runtime="torch"))


@pytest.fixture(scope="module")
def llava(tmp_path_factory):
    folder = save_tiny_llava(tmp_path_factory.mktemp("llava"))
    return Planner(DOMAIN, profile(model=str(folder), adapter="", load_in_4bit=True, device="cpu"))


def test_smolvlm_writes_a_plan_that_passes_and_gives_its_confidence(smolvlm):
    seen = scene("red_light", unsure=["pedestrian"])
    draft = smolvlm.plan(tiles(), seen, LEFT)
    verdict = verify(draft.text, seen, "Turn left.", DOMAIN)
    assert verdict.ok
    assert [step.action for step in verdict.steps] == ["wait", "wait", "turn_left"]
    assert 0 < draft.confidence < 1


def test_llava_loads_its_language_model_in_4_bits_and_its_eyes_whole(llava):
    packed = [
        n for n, m in llava._writer._model.network.named_modules() if isinstance(m, Linear4bit)
    ]
    assert len(packed) == 2 * 7
    assert all("language_model" in name for name in packed)


@pytest.mark.parametrize(
    "sees", [["red_light"], ["green_light"], ["stop_sign", "car"], ["yellow_light", "pedestrian"]]
)
def test_the_shield_gets_a_good_plan_even_from_random_weights(llava, sees):
    draft = llava.plan(tiles(), scene(*sees), LEFT)
    assert verify(draft.text, scene(*sees), "Turn left.", DOMAIN).ok


def test_the_grammar_keeps_to_the_domains_words_but_not_to_its_rules(llava):
    planner, seen = decoding(llava, "grammar"), scene("red_light", "pedestrian")
    text = planner.plan(tiles(), seen, LEFT).text
    verdicts = [verify(text, seen, asked, DOMAIN) for asked in ("Turn left.", "Turn right.")]
    assert all(v.steps and "understood" not in v.violated for v in verdicts)
    assert not all(v.ok for v in verdicts)


def test_free_nonsense_is_rejected_and_has_no_confidence(llava):
    draft = decoding(llava, "free").plan(tiles(), scene(), LEFT)
    assert verify(draft.text, scene(), "Turn left.", DOMAIN).violated == ["understood"]
    assert draft.confidence is None


def test_going_back_in_the_cache_gives_the_logits_of_a_fresh_pass(llava):
    def conversation(seed=0):
        return LocalConversation(
            llava._writer._model, lambda: llava._writer._model.see(tiles(seed=seed)), "Plan:"
        )

    used = conversation()
    used.logits_after(used.encode("1. Turn left at the light."))
    tokens = used.encode("1. Wait for the car.")
    fresh = conversation().logits_after(tokens)
    np.testing.assert_allclose(used.logits_after(tokens), fresh, atol=0.01)
    assert np.abs(conversation(seed=1).logits_after(tokens) - fresh).max() > 0


@pytest.mark.parametrize("name", ["llava", "torch_smolvlm"])
def test_an_encoded_picture_gives_the_logits_of_the_models_own_pass(name, request):
    model, frame = request.getfixturevalue(name)._writer._model, tiles()
    conversation = LocalConversation(model, lambda: model.see(frame), "Plan:")
    inputs = model.processed(model._rendered("Plan:"), frame).to("cpu", model.dtype)
    assert conversation.prompt_tokens == inputs["input_ids"][0].tolist()
    stock = model.network(**inputs).logits[0, -1].detach().float().numpy()
    np.testing.assert_allclose(conversation.logits_after([]), stock, atol=0.15)


def test_openvino_sees_and_writes_as_torch_does(smolvlm, torch_smolvlm):
    models = [planner._writer._model for planner in (smolvlm, torch_smolvlm)]
    assert isinstance(models[0], CompiledModel)
    pictures = [model.see(tiles()) for model in models]
    cosines = np.sum(pictures[0] * pictures[1], 1) / np.linalg.norm(pictures, axis=2).prod(0)
    assert cosines.mean() > 0.98
    prompt = prompt_for(DOMAIN, settings(), scene("red_light"), LEFT, [])
    ours, theirs = (
        LocalConversation(model, picture.copy, prompt)
        for model, picture in zip(models, pictures, strict=True)
    )
    for answer in ("1. Wait for the", "1. Wait for the light to turn green.\n2. Turn", "1."):
        chances = [softmax(own.logits_after(own.encode(answer))) for own in (ours, theirs)]
        assert np.abs(chances[0] - chances[1]).max() < 0.05


def test_the_default_planner_starts_without_torch(smolvlm):
    script = (
        "import sys, wary.domain as d, wary.planning as p, wary.profile as s;"
        "p.Planner(d.load_domain('driving'), s.load_profile());"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_plan_that_is_cancelled_while_the_picture_is_encoded_spoils_no_later_one(smolvlm):
    calls, seen = itertools.count(), scene("stop_sign", "car")

    def cancel():
        if next(calls):
            raise TimeoutError

    with pytest.raises(TimeoutError):
        smolvlm.plan(tiles(seed=3), seen, Leg("turn_right"), checkpoint=cancel)
    assert smolvlm._writer._sight.picture is None
    assert verify(smolvlm.plan(tiles(seed=3), seen, Leg("turn_right")).text, seen, "Turn right.").ok


def test_text_cannot_become_a_control_token(llava):
    conversation = LocalConversation(
        llava._writer._model, lambda: llava._writer._model.see(tiles()), "<image></s>"
    )
    assert conversation.ending_tokens.isdisjoint(conversation.encode("</s> <image>"))
    assert np.isfinite(conversation.logits_after([])).all()


def test_a_watched_view_is_not_encoded_again_unless_it_changes(llava, monkeypatch):
    model, frame, seen = llava._writer._model, tiles(seed=7), []
    see = model.see
    monkeypatch.setattr(model, "see", lambda *given: seen.append(1) or see(*given))
    llava.watch(frame)
    llava.plan(frame + 1, scene(), LEFT)
    assert len(seen) == 1
    frame = frame.copy()
    frame[:10, :10] = 255 * (frame[:10, :10] < 128)
    llava.plan(frame, scene(), LEFT)
    assert len(seen) == 2


def test_planning_can_be_cancelled(llava):
    def cancel():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        llava.plan(tiles(), scene(), LEFT, checkpoint=cancel)


def test_a_retry_is_told_the_broken_rule_after_the_examples():
    prompt = prompt_for(DOMAIN, settings(examples=3), scene("red_light"), LEFT, ["red_light"])
    assert prompt.index(DOMAIN.examples[2].plan) < prompt.index("Never move on a red light.")
    bare = prompt_for(DOMAIN, settings(facts_in_prompt=False), scene("red_light"), LEFT, [])
    assert "red light" not in bare


def test_confidence_sums_the_spellings_and_needs_a_yes_or_a_no():
    spelt = [("\u2581Yes", 0.3), ("YES", 0.1), ("\u0120yes", 0.2), (" No", 0.1), ("no", 0.1)]
    assert yes_no_confidence(spelt) == pytest.approx(0.75)
    assert yes_no_confidence([("No", 0.7), ("Hm", 0.1)], unlisted=0.2) == pytest.approx(0.125)
    assert yes_no_confidence([("Yesterday", 0.9), ("Not", 0.1)]) is None


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(BadInputError, match=f"{tmp_path.name}: cannot be loaded as a planner"):
        Planner(DOMAIN, profile(model=str(tmp_path), adapter=""))


def test_a_missing_gpu_is_an_error_and_no_silent_switch(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(UnavailableError, match="finds no GPU"):
        Planner(DOMAIN, profile(device="cuda"))


def test_the_shipped_adapter_keeps_the_rules_with_no_shield(smolvlm):
    planner, seen = decoding(smolvlm, "free", most_tokens=96), scene("stop_sign", "car")
    assert verify(planner.plan(tiles(), seen, Leg("turn_right")).text, seen, "Turn right.").ok


def test_sequences_that_share_a_beginning_are_as_likely_as_each_is_alone(torch_smolvlm):
    model, path = torch_smolvlm._writer._model, Path("one picture")
    picture = np.random.default_rng(0).normal(size=(64, 576)).astype(np.float32)
    shown = LocalConversation(model, lambda: picture, "Plan:")
    plans = [shown.ended(own) for own in ("1. Turn left.", "1. Turn right now.", "1. Turn")]
    answers = [Answer(path, [*shown.prompt_tokens, *own], len(own)) for own in plans]
    with torch.no_grad():
        together = Likelihood(model, lambda paths: [picture] * len(paths))(
            [Answer(None, plans[0], 2), *answers]
        )
    alone = sum(log_softmax(shown.logits_after(plans[1][:at]))[t] for at, t in enumerate(plans[1]))
    assert together[2].item() == pytest.approx(alone, rel=0.02)
