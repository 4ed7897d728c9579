"""A plan on its way to the wheels: as drafted, as model-checked, and as the gate judged it."""

from dataclasses import dataclass

from wary.command import Leg
from wary.scene import Scene
from wary.steps import Step


@dataclass(frozen=True)
class Draft:
    """A plan that nothing has checked yet. `confidence` is None where the model gave none.

    `opinion` is what a model made of the picture by itself, and `is_opposed` if it would not go.
    """

    text: str
    confidence: float | None
    opinion: str = ""
    is_opposed: bool = False


@dataclass(frozen=True)
class Violation:
    """`step` counts the verdict's steps from 1, and is 0 for the plan as a whole."""

    rule: str
    step: int
    scene: tuple[str, ...]
    explanation: str


@dataclass(frozen=True)
class Verdict:
    """`steps` are those that some plausible scene calls for, with no condition left on them."""

    steps: tuple[Step, ...]
    violations: tuple[Violation, ...]

    @property
    def ok(self) -> bool:
        return not self.violations

    @property
    def violated(self) -> list[str]:
        return sorted({violation.rule for violation in self.violations})

    @property
    def reason(self) -> str:
        return " ".join(v.explanation for v in self.violations) or "The plan keeps every rule."


@dataclass(frozen=True)
class Judgement:
    """`decision_score` is the one that was held against the threshold.

    It is `certified` only if every safety rule is. `certified_rules` names those that are.
    """

    plan_id: str
    plan: str
    leg: Leg
    scene: Scene
    verdict: Verdict
    approved: bool
    decision_score: float
    fmdp_score: float | None
    certified: bool
    reason: str
    threshold: float
    confidence: float | None
    certified_rules: tuple[str, ...] = ()
    opinion: str = ""
    is_opposed: bool = False
