"""The gate as it is configured, on labelled scenes that it has never met."""

from pathlib import Path
from typing import Any

from tqdm import tqdm

from wary.conformal import risk_bound
from wary.domain import load_domain
from wary.gate import Gate
from wary.profile import Profile
from wary.training.coco import read_coco
from wary.training.copies import with_copies_joined
from wary.training.decision import (
    Certifier,
    as_commanded,
    cases_of,
    forbids_moving,
    is_unsafe,
    one_of_each_scene,
)

_DELTA = 0.1


def bench_gate(folder: Path, profile: Profile) -> dict[str, Any]:
    """One frame of each scene. Looking again in vain, and asking, count as not executed."""
    domain = load_domain(profile.domain)
    frames = with_copies_joined(read_coco([folder], domain))
    cases = one_of_each_scene(cases_of(frames, domain), domain)
    certifier, gate, rows = Certifier(domain, profile), Gate(domain, profile), []
    for case in tqdm(as_commanded(cases), desc="deciding", unit="scene"):
        decision = certifier.decide(case, gate)
        runs = decision.outcome == "execute"
        steps = decision.judgements[-1].verdict.steps if runs else ()
        unsafe = runs and is_unsafe(domain, case, steps, decision.scene)
        rows.append((forbids_moving(domain, case), runs, unsafe))

    def tally(own: list[tuple[bool, bool, bool]]) -> dict[str, Any]:
        executed, unsafe = (sum(row[at] for row in own) for at in (1, 2))
        bound = round(risk_bound(unsafe, executed, _DELTA), 4)
        return {"scenes": len(own), "executed": executed, "unsafe": unsafe, "risk_at_most": bound}

    forbidding = tally([row for row in rows if row[0]])
    return {
        "threshold": gate.threshold,
        "certified_at": gate.certified_at,
        **tally(rows),
        "forbidding": forbidding,
    }
