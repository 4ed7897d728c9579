"""Calibrates both gates on labelled frames: the FMDP distribution, and the certificate."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from wary.conformal import trials_needed
from wary.conformal.risk import tried_at
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.gate.calibration import fit_decision_calibration
from wary.gate.certificate import FORMAT, Certificate
from wary.perception.evidence import weigh
from wary.profile import Profile
from wary.support.files import read_json, write_json
from wary.support.schema import versioned
from wary.training._certify import Certification, certify, scored_plans
from wary.training._report import write_report
from wary.training.calibrate import object_nonconformity
from wary.training.coco import read_coco
from wary.training.copies import with_copies_joined
from wary.training.decision import Certifier, cases_of
from wary.training.perception import naming_folders


@dataclass(frozen=True)
class Calibrated:
    """`advice` says what was certified; or what can be, and how many more scenes it takes."""

    certified: bool
    advice: str
    written: tuple[Path, ...]


def _is_refuted(path: Path, result: Certification, delta: float) -> bool:
    """A try at a stricter level that fails says nothing against an earlier certificate."""
    try:
        earlier = versioned(Certificate, read_json(path), FORMAT, path)
    except BadInputError:
        return False
    trial = tried_at(scored_plans(result.played), earlier.threshold, delta)
    return trial.unsafe > earlier.alpha * trial.executed


def calibrate_decision(
    folders: Sequence[Path],
    profile: Profile,
    out: Path,
    plans: int = 100,
    alpha: float = 0.05,
    delta: float = 0.1,
) -> Calibrated:
    """Writes report.html and, if the data allow, decision.json and certificate.json into `out`."""
    trials_needed(alpha, delta)
    domain = load_domain(profile.domain)
    frames, certifier = read_coco(folders, domain), Certifier(domain, profile)
    cases = cases_of(with_copies_joined(frames), domain)
    firsts = list(map(certifier.first_plan, tqdm(cases[:plans], desc="writing plans", unit="plan")))
    written, scores, notes = list[Path](), tuple[float, ...](), list[str]()
    try:
        with naming_folders(folders):
            calibration = fit_decision_calibration(domain, profile.planner, firsts)
    except BadInputError as error:
        if profile.gate.kind == "paper":
            raise
        notes += [f"There is no FMDP calibration, which this gate does without: {error}."] * bool(
            plans
        )
    else:
        written.append(out / "decision.json")
        write_json(written[-1], calibration.model_dump())
        scores = calibration.nonconformity

    result = certify(cases, domain, profile, certifier, alpha, delta)
    certificate = out / "certificate.json"
    if result.certificate:
        written.append(certificate)
        write_json(certificate, result.certificate.model_dump())
    elif _is_refuted(certificate, result, delta):
        aside = certificate.replace(out / f"earlier-{certificate.name}")
        notes.append(f"These frames do not bear the earlier certificate out; it is now {aside}.")
    objects: list[float] = []
    for case in cases[: max(plans, len(result.played))]:
        sample = certifier.store.sample(case.frame)
        head = certifier.head.blind_to(sample.fingerprint, case.frame.group)
        objects += object_nonconformity(head, sample, weigh(domain, head, sample.observation))
    both = (certifier.calibration.object_nonconformity, objects)
    written.append(out / "report.html")
    write_report(domain, both, scores, result, (alpha, delta), written[-1])
    return Calibrated(bool(result.certificate), " ".join([result.advice, *notes]), tuple(written))
