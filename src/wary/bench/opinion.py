"""What a second opinion catches of perception's unsafe misses, and what it costs."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from tqdm import tqdm

from wary.bench._deciding import any_shielded_plan, moves_first, rate
from wary.clarify import Clarifier
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate import Gate
from wary.mission.decide import decide_on
from wary.mission.state import Mission
from wary.planning.opinions import Opinions
from wary.planning.writers import writer_of
from wary.profile import Profile, opinions_identity
from wary.refine.pool import held_out_groups
from wary.support.images import read_image
from wary.training.coco import read_coco
from wary.training.decision import Certifier, as_commanded, cases_of, forbids_moving


@dataclass(frozen=True)
class _Going:
    """A frame on which perception would have the robot go at once."""

    group: str
    is_unsafe: bool
    is_held_back: bool
    took_s: float


def bench_opinion(
    folders: Sequence[Path], profile: Profile, most: int, takes_all: bool
) -> Iterator[dict[str, Any]]:
    """On the groups that refining holds out, unless it `takes_all`.

    Every unsafe miss is put to the opinion, and the first `most` frames where going is right.
    """
    if not opinions_identity(profile.planner):
        raise BadInputError("set planner.second_opinion or planner.open_question")
    domain, settings = load_domain(profile.domain), profile.planner
    ask = writer_of(domain, settings).answer if settings.open_question else None
    opinions, certifier = Opinions(domain, settings, ask), Certifier(domain, profile)
    parts = Mission(domain, profile), Clarifier(domain, profile), Gate(domain, profile)
    for folder in folders:
        every = as_commanded(cases_of(read_coco([folder], domain), domain))
        held_out = held_out_groups(case.frame.group for case in every)
        cases = [c for c in every if takes_all or c.frame.group in held_out]
        cases, goings = [c for c in cases if not domain.has_rivals(c.true)], list[_Going]()
        for case in tqdm(cases, desc=folder.name, unit="frame"):
            is_unsafe = forbids_moving(domain, case)
            if not is_unsafe and sum(not own.is_unsafe for own in goings) >= most:
                continue
            scenes = certifier.scenes(certifier.store.sample(case.frame))
            words = case.leg.in_words(domain)
            decision = decide_on(*parts, scenes, words, lambda own: any_shielded_plan(domain, own))
            if moves_first(domain, decision):
                frame, began_s = read_image(case.frame.path), time.monotonic()
                _, is_opposed = opinions.of(frame, decision.scene, case.leg)
                goings.append(
                    _Going(case.frame.group, is_unsafe, is_opposed, time.monotonic() - began_s)
                )
        missed = [own for own in goings if own.is_unsafe]
        right = [own for own in goings if not own.is_unsafe]
        yield {
            "folder": str(folder),
            "frames_that_forbid_going": sum(forbids_moving(domain, case) for case in cases),
            "misses_caught": rate(missed, lambda own: own.is_held_back),
            "safe_plans_held_back": rate(right, lambda own: own.is_held_back),
            "median_s": round(median(own.took_s for own in goings), 2) if goings else None,
        }
