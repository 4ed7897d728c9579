"""Frame-level scores: how strongly a whole frame speaks for each fact, with or without a box."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from wary.domain import Domain, Variable
from wary.perception.boxes import nearness, overlaps
from wary.perception.detector import Kind, Proposal
from wary.perception.features import Observation
from wary.perception.head import Chances, Head
from wary.scene import SAME_RANGE_RATIO, height_of

_MIN_SUPPORT_TO_MATTER = 0.1
_NESTED = 0.8
_FAR_BEHIND, _SURE = 2.5, 0.9


@dataclass(frozen=True)
class Evidence:
    """For each proposal: the head's chances, and how much it speaks for each fact."""

    seen: Observation
    chances: Sequence[Chances]
    support: Sequence[dict[str, float]]

    def score(self, facts: Collection[str]) -> float:
        """For at least one of these facts: the best that any one object offers."""
        return max((sum(own.get(f, 0.0) for f in facts) for own in self.support), default=0.0)

    def matters(self, proposal_number: int) -> bool:
        return sum(self.support[proposal_number].values()) >= _MIN_SUPPORT_TO_MATTER

    def permission(self, variable: Variable) -> float:
        """How far the state that permits motion leads those that forbid it, from -1 to 1."""
        return self.score([variable.permits]) - self.score(variable.forbids)


def weigh(domain: Domain, head: Head, seen: Observation) -> Evidence:
    return evidence_of(domain, head.kinds, seen, head.classify(seen))


def _without_rivals(
    marks: frozenset[str], seen: Observation, support: list[dict[str, float]]
) -> list[dict[str, float]]:
    """The detector also boxes parts of a landmark, or it with its surroundings.

    Such a box gives way to one that speaks more strongly. So does a doubtful landmark far behind a
    clear one, which is another line's. Things that come and go never give way.
    """
    strengths = [sum(score for name, score in own.items() if name in marks) for own in support]

    def gives_way(own: Proposal, strength: float) -> bool:
        rivals = [
            other
            for other, theirs in zip(seen.proposals, strengths, strict=True)
            if other.kind == own.kind and theirs > max(strength, 0.5)
        ]
        height = height_of(own.box)
        # The reader's boxes fit, so a smaller difference in size already tells which is nearer.
        if own.chances and strength < 0.5:
            return any(height_of(other.box) > SAME_RANGE_RATIO * height for other in rivals)
        far_from = _FAR_BEHIND * height
        return any(
            (other.confidence > own.confidence and overlaps(other.box, own.box)[1] > _NESTED)
            or (strength < _SURE <= other.confidence and height_of(other.box) > far_from)
            for other in rivals
        )

    return [
        own | dict.fromkeys(marks.intersection(own), 0.0) if gives_way(proposal, strength) else own
        for proposal, own, strength in zip(seen.proposals, support, strengths, strict=True)
    ]


def evidence_of(
    domain: Domain, kinds: Sequence[Kind], seen: Observation, chances: Sequence[Chances]
) -> Evidence:
    support = []
    for proposal, own in zip(seen.proposals, chances, strict=True):
        by_class = dict(zip(kinds[proposal.kind].classes, own[1:].tolist(), strict=True))
        support.append(
            {
                name: nearness(fact, proposal.box, seen.aspect)
                * sum(by_class.get(c, 0.0) for c in fact.classes)
                for name, fact in domain.facts.items()
                if not by_class.keys().isdisjoint(fact.classes)
            }
        )
    return Evidence(seen, chances, _without_rivals(domain.line_facts(), seen, support))
