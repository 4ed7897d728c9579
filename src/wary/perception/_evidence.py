"""Frame-level scores: how strongly a whole frame speaks for each fact, with or without a box."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from wary.domain import Domain, Variable
from wary.perception._boxes import nearness
from wary.perception._detector import Kind
from wary.perception._head import Chances, Head
from wary.perception._observer import Observation

_MIN_SUPPORT_TO_MATTER = 0.1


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
    return Evidence(seen, chances, support)
