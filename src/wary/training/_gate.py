"""Calibrates both gates on labelled frames: the FMDP distribution, and the certificate."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from wary._files import write_json
from wary.conformal import trials_needed
from wary.domain import load_domain
from wary.gate._calibration import fit_decision_calibration
from wary.perception._evidence import weigh
from wary.profile import Profile
from wary.training._calibrate import object_nonconformity
from wary.training._certify import certify
from wary.training._coco import read_coco
from wary.training._decision import Player, cases_of
from wary.training._perception import blaming
from wary.training._report import write_report


@dataclass(frozen=True)
class Calibrated:
    """`advice` says what was certified; or what can be, and how many more scenes it takes."""

    certified: bool
    advice: str
    written: tuple[Path, ...]


def calibrate_decision(
    folders: Sequence[Path],
    profile: Profile,
    out: Path,
    plans: int = 100,
    alpha: float = 0.05,
    delta: float = 0.1,
) -> Calibrated:
    """Writes decision.json, report.html and, if the data allow, certificate.json into `out`."""
    trials_needed(alpha, delta)
    domain = load_domain(profile.domain)
    cases, player = cases_of(read_coco(folders, domain), domain), Player(domain, profile)
    firsts = [player.first_plan(c) for c in tqdm(cases[:plans], desc="writing plans", unit="plan")]
    with blaming(folders):
        calibration = fit_decision_calibration(domain, profile.planner, firsts)
    written = [out / "decision.json", out / "report.html"]
    write_json(written[0], calibration.model_dump())

    result = certify(cases, domain, profile, player, alpha, delta)
    if result.certificate:
        written.append(out / "certificate.json")
        write_json(written[-1], result.certificate.model_dump())
    objects: list[float] = []
    for case in cases[: max(plans, len(result.played))]:
        sample = player.store.sample(case.frame)
        head = player.head.blind_to(sample.fingerprint, case.frame.group)
        objects += object_nonconformity(head, sample, weigh(domain, head, sample.observation))
    both = (player.calibration.object_nonconformity, objects)
    write_report(both, calibration.nonconformity, result, (alpha, delta), written[1])
    return Calibrated(bool(result.certificate), result.advice, tuple(written))
