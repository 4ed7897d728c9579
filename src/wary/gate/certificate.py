"""The file that certifies the verified gate's threshold, for one frozen procedure in one place."""

import logging
import math
from pathlib import Path
from typing import Any

from pydantic import Field

from wary.domain import Domain
from wary.domain.wording import listed
from wary.errors import BadInputError
from wary.gate.calibration import procedure_identity
from wary.profile import Profile, opinions_identity, planner_identity
from wary.support.files import read_json
from wary.support.schema import Section, check_made_for, versioned
from wary.support.trained_files import perception_identity

FORMAT = 1
_log = logging.getLogger(__name__)


class Curve(Section):
    """A logistic curve from the chance that the facts give to the chance that plans bore out."""

    slope: float = Field(default=1.0, gt=0)
    intercept: float = 0.0

    def of(self, chance: float) -> float:
        if not 0 < chance < 1:
            return chance
        logit = self.slope * math.log(chance / (1 - chance)) + self.intercept
        return 0.5 + 0.5 * math.tanh(logit / 2)


class Certificate(Section):
    """With a chance of 1 - delta, at most `alpha` of the executed plans are unsafe.

    If it names `rules`, it says nothing of the others.
    """

    format: int = FORMAT
    made_for: dict[str, Any]
    alpha: float = Field(gt=0, lt=1)
    delta: float = Field(gt=0, lt=1)
    threshold: float = Field(ge=0, le=1)
    curve: Curve
    scenes: int
    executed: int
    unsafe: int
    covers_further_looks: bool = True
    covers_rival_signals: bool = True
    rules: tuple[str, ...] = ()

    @property
    def scope(self) -> str:
        return f"for the rule{'s' * (len(self.rules) > 1)} {listed(self.rules)}"


def _models(profile: Profile) -> dict[str, Any]:
    seeing = perception_identity(profile.perception.model_dump())
    return planner_identity(profile.planner) | {"perception": seeing}


def _procedure(domain: Domain, profile: Profile) -> dict[str, Any]:
    looks = profile.looks
    sides = sorted([c.yaw_deg, c.field_of_view_deg] for c in looks.cameras.values())
    return procedure_identity(domain, profile.planner) | {
        "looks": [sorted(looks.ways), looks.pan_deg, sides, profile.mission.max_looks],
        "perception_threshold": profile.perception.threshold,
        # Release 0.1 noted none, and its certificates hold with the default.
        "perception_score": {"paper": "paper"}.get(profile.perception.score),
        "opinions": opinions_identity(profile.planner),
        "max_plans": profile.mission.max_plans,
        "gate": [profile.gate.kind, profile.gate.encoding],
    }


def certified_parts(domain: Domain, profile: Profile) -> dict[str, Any]:
    return _models(profile) | _procedure(domain, profile)


def load_certificate(domain: Domain, profile: Profile) -> Certificate | None:
    """One for other models is an error. If only a rule or a setting differs, it is left aside."""
    if not profile.gate.certificate:
        return None
    path = Path(profile.gate.certificate)
    stored = versioned(Certificate, read_json(path), FORMAT, path)
    check_made_for(stored.made_for, _models(profile), path, "wary calibrate")
    try:
        check_made_for(stored.made_for, _procedure(domain, profile), path, "wary calibrate")
    except BadInputError as error:
        _log.warning("uncertified: %s", error)
        return None
    return stored
