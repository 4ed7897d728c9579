"""Judges a plan's final text on its own, however it was decoded."""

import uuid
from collections.abc import Sequence

from wary.command import Leg
from wary.conformal import decision_score
from wary.domain import Domain
from wary.errors import BadInputError
from wary.gate._trust import Trust
from wary.gate.calibration import load_nonconformity
from wary.gate.certificate import load_certificate
from wary.gate.chance import chance_of_safety
from wary.judgement import Draft, Judgement
from wary.logic.verification import verify_leg
from wary.profile import Profile
from wary.scene import Scene


class Gate:
    """`history` is another planner's: its confidence in earlier plans, and whether each was good.

    It takes the place of the profile's calibration and certificate, which describe wary's own.
    """

    def __init__(
        self, domain: Domain, profile: Profile, history: Sequence[tuple[float, bool]] | None = None
    ) -> None:
        self._domain, self._settings = domain, profile.gate
        self._trust = None if history is None else Trust(history)
        if self._trust and profile.gate.kind == "paper":
            raise BadInputError(
                "the paper's gate goes by its own calibration, and takes no history"
            )
        self._nonconformity = () if self._trust else load_nonconformity(domain, profile)
        self._certificate = None if self._trust else load_certificate(domain, profile)
        self.threshold = max(
            profile.gate.threshold, self._certificate.threshold if self._certificate else 0.0
        )
        # A checker that is missing should say so now, and not when the robot stands at a line.
        ahead = domain.action_of("drive")
        self.judge(Draft(domain.actions[ahead].says, None), Scene.of(domain), Leg(ahead))

    def judge(self, draft: Draft, scene: Scene, leg: Leg) -> Judgement:
        domain, settings = self._domain, self._settings
        action = leg.counts_as(domain)
        verdict = verify_leg(domain, draft.text, scene, leg, settings.checker, settings.encoding)
        fmdp = (
            decision_score(self._nonconformity, draft.confidence) if self._nonconformity else None
        )
        if settings.kind == "paper":
            score = fmdp or 0.0
        else:
            score = chance_of_safety(domain, verdict.steps, scene, action) if verdict.steps else 0.0
            score = self._certificate.curve.of(score) if self._certificate else score
            score = min(score, self._trust.of(draft.confidence)) if self._trust else score
        score *= not draft.is_opposed
        rules, standing = self._standing(scene, leg)
        if not verdict.steps or (settings.kind == "verified" and not verdict.ok):
            approved, reason = False, "The plan has no steps." if verdict.ok else verdict.reason
        elif draft.is_opposed:
            approved, reason = False, f"A second opinion holds me back. {draft.opinion}".strip()
        elif score >= self.threshold:
            approved = True
            checked = verdict.reason if settings.kind == "verified" else "The plan is not checked."
            reason = f"{checked} Its score is {score:.2f}, {standing}."
        else:
            approved = False
            reason = f"The plan's score, {score:.2f}, is under the threshold of {self.threshold:g}."
        return Judgement(
            plan_id=uuid.uuid4().hex,
            plan=draft.text,
            leg=leg,
            scene=scene,
            verdict=verdict,
            approved=approved,
            decision_score=score,
            fmdp_score=fmdp,
            certified=bool(rules) and self.certified_at is not None,
            reason=reason,
            threshold=self.threshold,
            confidence=draft.confidence,
            certified_rules=rules,
            opinion=draft.opinion,
            is_opposed=draft.is_opposed,
        )

    @property
    def certified_at(self) -> float | None:
        """The share of executed plans that may be unsafe, if a certificate covers every rule."""
        own = self._certificate
        return own.alpha if own and own.threshold == self.threshold and not own.rules else None

    def _standing(self, scene: Scene, leg: Leg) -> tuple[tuple[str, ...], str]:
        """The rules that are certified in this scene, and the same in words."""
        own = self._certificate
        if not own or own.threshold != self.threshold:
            return (), "uncertified"
        if leg.travels(self._domain) and (leg.does(self._domain) != "drive" or leg.target):
            return (), "uncertified, as the certificate covers only the manoeuvres"
        if scene.unfamiliar:
            return (), "uncertified, as this place does not look like the one calibrated for"
        if scene.looks and not own.covers_further_looks:
            return (), "uncertified, as it took a further look"
        shown = (fact for seen in scene.objects for fact in seen.sure)
        if not own.covers_rival_signals and self._domain.has_rivals(shown):
            return (), "uncertified, as the signals in view disagree"
        words = f"certified at {100 * own.alpha:g}%"
        if own.rules:
            return own.rules, f"{words} {own.scope}, and for no other"
        return tuple(n for n, rule in self._domain.rules.items() if rule.kind == "safety"), words
