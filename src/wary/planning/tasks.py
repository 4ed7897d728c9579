"""The tasks that a domain gives for refining and calibrating the planner."""

from wary.command import Leg
from wary.domain import Domain
from wary.errors import BadInputError
from wary.language.command import read_command


def task_bank(domain: Domain) -> list[Leg]:
    legs = [read_command(domain, task).legs[0] for task in domain.tasks]
    if not legs or not all(leg.action and domain.actions[leg.action].moves for leg in legs):
        raise BadInputError(f"domain {domain.name}: tasks: each has to name one manoeuvre")
    return legs
