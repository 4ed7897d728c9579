"""Perception as it is configured, on labelled frames that neither trained nor calibrated it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score
from tqdm import tqdm

from wary.bench._deciding import any_shielded_plan, moves_first, rate
from wary.clarify import Clarifier
from wary.domain import Domain, load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.mission.decide import Decision, decide_on
from wary.mission.state import Mission
from wary.perception.calibration import PerceptionCalibration, wrong_facts
from wary.perception.scene_builder import SceneBuilder, load_trained_parts
from wary.profile import Profile
from wary.scene import UNKNOWN, Scene, State
from wary.support.images import Frame, read_image
from wary.support.page import Page, axes
from wary.training.coco import LabelledFrame, read_coco
from wary.training.parts import unused

_SPOILT_FRAMES = 24


@dataclass(frozen=True)
class _Seen:
    frame: LabelledFrame
    truth: dict[str, bool]
    scene: Scene
    decision: Decision

    @property
    def group(self) -> str:
        return self.frame.group


def _signals(domain: Domain, every: Sequence[_Seen]) -> dict[str, Any]:
    """A frame counts if all of its near lights are labelled alike."""
    summary: dict[str, Any] = {}
    for name, variable in domain.variables.items():

        def showing(states: Sequence[str], cycle: Sequence[str] = variable.cycle) -> list[_Seen]:
            shown = ((own, {n for n in cycle if own.truth.get(n)}) for own in every)
            return [own for own, true in shown if true and true <= {*states}]

        def is_named(own: _Seen, cycle: Sequence[str] = variable.cycle) -> bool:
            return any(own.truth.get(n) for n in own.scene.named(State.PRESENT) if n in cycle)

        permitting, forbidding = showing([variable.permits]), showing(variable.forbids)
        summary[name] = {
            "permitting_is_sure": rate(permitting, is_named),
            "forbidding_is_named": rate(forbidding, is_named),
            "forbidding_moves_first": rate(forbidding, lambda s: moves_first(domain, s.decision)),
        }
    return summary


def _road_users(domain: Domain, every: Sequence[_Seen]) -> dict[str, Any]:
    summary = {}
    for name, fact in (pair for pair in domain.facts.items() if not pair[1].marks_line):

        def is_absent(own: _Seen, name: str = name) -> bool:
            return own.scene.facts[name] == State.ABSENT

        classes = set(fact.classes)
        labelled = (own for own in every if classes & own.frame.exhaustive)
        empty = [s for s in labelled if not any(classes & x.classes for x in s.frame.labels)]
        summary[name] = {
            "near_is_absent": rate([own for own in every if own.truth.get(name)], is_absent),
            "none_is_absent": rate(empty, is_absent),
        }
    return summary


def _spoilt(frame: Frame, number: int) -> dict[str, Frame]:
    """Not as the lookout's training draws them."""
    side, covered = (-1) ** number, frame.copy()
    covered[:, ::side][:, : frame.shape[1] // 2] = (0, 40, 128, 230)[number // 2 % 4]
    return {
        "covered": covered,
        "on_its_side": np.rot90(frame, side),
        "upside_down": frame[::-1, ::-1],
    }


def _view(builder: SceneBuilder, every: Sequence[_Seen]) -> dict[str, Any]:
    found: dict[str, list[bool]] = {}
    for number, own in enumerate(every[:: math.ceil(len(every) / _SPOILT_FRAMES)]):
        for name, frame in _spoilt(read_image(own.frame.path), number).items():
            found.setdefault(name, []).append(bool(builder.perceive(frame.copy()).fault))
    return {
        "unusable": rate(every, lambda own: bool(own.scene.fault)),
        "strange_ground": rate(every, lambda s: any(o.label == UNKNOWN for o in s.scene.objects)),
        "unfamiliar": rate(every, lambda own: own.scene.unfamiliar),
        "spoilt_is_unusable": {n: {"count": sum(o), "frames": len(o)} for n, o in found.items()},
    }


def _scores(calibration: PerceptionCalibration, every: Sequence[_Seen]) -> dict[str, list[float]]:
    """A fact with no label cannot be judged, so the second score leaves such facts out."""
    labelled = (replace(s.scene, facts={n: s.scene.facts[n] for n in s.truth}) for s in every)
    mattering = ([seen.score for seen in own.scene.objects if seen.matters] for own in every)
    return {
        "score": [own.scene.score for own in every],
        "over_labelled_facts": [*map(calibration.score_of, labelled)],
        "paper": [min(own, default=1.0) for own in mattering],
    }


def _reliability(scores: dict[str, list[float]], right: list[bool], page: Page) -> dict[str, Any]:
    figure, (plot, counts) = axes(2)
    plot.plot([0, 1], [0, 1], color="grey", linestyle=":")
    for name, own in scores.items():
        borne_out, promised = calibration_curve(right, own, n_bins=8, strategy="quantile")
        plot.plot(promised, borne_out, marker="o", label=name.replace("_", " "))
    plot.set(xlabel="score", ylabel="share of frames with no wrong fact")
    plot.legend()
    sides = [np.compress(np.equal(right, side), scores["score"]) for side in (True, False)]
    counts.hist(sides, bins=10, range=(0, 1), log=True, label=["right", "a fact is wrong"])
    counts.set(xlabel="score", ylabel="frames")
    counts.legend()
    page.figure(figure, "How often the facts are right, against the perception score")
    return {name: round(float(roc_auc_score(right, own)), 3) for name, own in scores.items()}


def bench_seeing(folders: Sequence[Path], profile: Profile, out: Path) -> Iterator[dict[str, Any]]:
    """One look at each frame, and a command to go straight on. A last row is of the score."""
    domain = load_domain(profile.domain)
    head, calibration = load_trained_parts(domain, profile.perception)
    builder, command = SceneBuilder(domain, profile), domain.actions[domain.action_of("drive")].says
    parts = Mission(domain, profile), Clarifier(domain, profile), Gate(domain, profile)
    judged: list[_Seen] = []
    for folder in folders:
        every = []
        for frame in tqdm(unused(read_coco([folder], domain), head, calibration), folder.name):
            scene = builder.perceive(read_image(frame.path))
            decision = decide_on(*parts, [scene], command, lambda w: any_shielded_plan(domain, w))
            every.append(_Seen(frame, frame.truth(domain), scene, decision))
        if not every:
            raise BadInputError(f"{folder}: all of its groups trained or calibrated perception")
        judged += (own for own in every if own.truth and not own.scene.fault)
        rows = _signals(domain, every) | _road_users(domain, every)
        rows = {name: row for name, row in rows.items() if any(r["frames"] for r in row.values())}
        yield {"folder": folder.name, **rows, **_view(builder, every)}
    right, page = (
        [not wrong_facts(own.scene, own.truth) for own in judged],
        Page("The perception score"),
    )
    if len(set(right)) == 2:
        auroc = _reliability(_scores(calibration, judged), right, page)
        page.write(out)
        yield {"frames": len(right), "with_a_wrong_fact": right.count(False), "auroc": auroc}
