"""The gate's verdicts as the executor keeps them: each approved plan may run once."""

from wary.domain import Domain
from wary.judgement import Judgement
from wary.world.freshness import staleness

_KEPT = 64


class Approvals:
    """Verdicts from before `since_s` are not taken: an earlier executor may have run them."""

    def __init__(self, domain: Domain, max_age_s: float, since_s: float) -> None:
        self._domain, self._max_age_s, self._since_s = domain, max_age_s, since_s
        self._judgements: dict[str, Judgement] = {}
        self._used: set[str] = set()

    def __contains__(self, plan_id: str) -> bool:
        return plan_id in self._judgements or plan_id in self._used

    def rewind(self, now_s: float) -> None:
        """The clock has jumped back, as when a simulator starts again."""
        self._since_s, self._judgements = now_s, {}

    def add(self, judgement: Judgement, judged_s: float) -> None:
        if judged_s >= self._since_s:
            kept = [*self._judgements.items(), (judgement.plan_id, judgement)][-_KEPT:]
            self._judgements = dict(kept)

    def take(self, plan_id: str, now_s: float) -> Judgement | str:
        """The judgement to carry out, or why there is none."""
        if plan_id in self._used:
            return "This plan has been run already."
        judgement = self._judgements.get(plan_id)
        if judgement is None or not judgement.approved:
            return "The gate has not approved this plan."
        actions = [self._domain.actions.get(step.action) for step in judgement.verdict.steps]
        if not all(actions) or judgement.leg.action not in (
            *self._domain.actions,
            *self._domain.skills,
        ):
            return "The plan was judged in another domain."
        is_to_move = self._domain.actions[judgement.leg.counts_as(self._domain)].moves
        if is_to_move and not any(action and action.moves for action in actions):
            return "The plan has no step that moves."
        if stale := staleness("plan's scene", judgement.scene.stamp_s, now_s, self._max_age_s):
            return stale
        self._used.add(plan_id)
        return judgement
