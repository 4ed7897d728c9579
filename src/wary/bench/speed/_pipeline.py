"""From a frame to a verdict in one process: wary, and the stock pipeline."""

import itertools
from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from wary.bench.big_domain import big_domain
from wary.bench.speed._stock import stock_plan
from wary.bench.speed._timing import Times
from wary.command import Leg
from wary.domain import Domain, load_domain
from wary.gate import Gate
from wary.judgement import Draft
from wary.language.prompt import prompt_for
from wary.logic.safe_plans import phrasebook
from wary.logic.verification import verify_for
from wary.perception import Perceiver
from wary.perception.features import FeatureExtractor
from wary.planning import Planner
from wary.planning.vlm import VisionLanguageModel
from wary.profile import Profile, with_overrides
from wary.scene import Scene
from wary.support.images import Frame

_GATE_PASSES = 50


def time_plans(profile: Profile, frames: Sequence[Frame], server: str) -> Times:
    """The first frame warms everything up, and is not counted."""
    domain, settings = load_domain(profile.domain), profile.planner
    plain = with_overrides(profile, {"perception.runtime": "torch", "perception.int8_ranges": ""})
    ours, stock = Perceiver(domain, profile), FeatureExtractor(domain, plain.perception)
    planner, gate = Planner(domain, profile), Gate(domain, profile)
    model = VisionLanguageModel(settings)
    served = server and Planner(domain, with_overrides(profile, {"planner.server.url": server}))
    legs = itertools.cycle(Leg(name) for name, action in domain.actions.items() if action.moves)
    times = Times()
    for number, (frame, leg) in enumerate(zip(tqdm(frames, desc="planning"), legs, strict=False)):
        with times.of("plan"):
            with times.of("perception"):
                scene = ours.perceive(frame)
            gate.judge(planner.plan(frame, scene, leg), scene, leg)
        mirrored = np.ascontiguousarray(frame[:, ::-1])
        planner.watch(mirrored)
        with times.of("watched_plan"):
            seen = ours.perceive(mirrored)
            gate.judge(planner.plan(mirrored, seen, leg), seen, leg)
        with times.of("stock_plan"):
            with times.of("stock_perception"):
                stock.observe(frame)
            prompt = prompt_for(domain, settings, scene, leg, ())
            draft = stock_plan(model, frame, prompt, settings.max_new_tokens)
            verify_for(domain, draft.text, scene, leg.action, "nusmv")
        if served:
            with times.of("server_plan"):
                gate.judge(served.plan(frame, seen := ours.perceive(frame), leg), seen, leg)
        if not number:
            times.clear()
    return times


def time_gate(profile: Profile, times: Times) -> None:
    """From the plan's text to the judgement."""
    profile = with_overrides(profile, {"gate.calibration": "", "gate.certificate": ""})

    def judge(name: str, domain: Domain, unsure: list[str]) -> None:
        gate, leg = Gate(domain, profile), Leg(domain.action_of("drive"))
        waits = [
            text
            for step, text in phrasebook(domain).items()
            if not domain.actions[step.action].moves
        ]
        for steps in itertools.islice(
            itertools.cycle(itertools.permutations(waits[:5], 3)), _GATE_PASSES
        ):
            draft = Draft(" ".join([*steps, leg.in_words(domain)]), None)
            with times.of(name):
                gate.judge(draft, Scene.of(domain, unsure=unsure), leg)

    driving, big = load_domain("driving"), big_domain(facts=20, rules=50)
    judge(
        "gate_4_unsure", driving, [name for name, fact in driving.facts.items() if fact.step][-4:]
    )
    judge("gate_20_facts_50_rules", big, list(big.facts))
