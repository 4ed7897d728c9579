"""Finds rules that contradict each other, that can never fire, or that leave a task no plan.

It tries every scene of a few facts against every plan that the domain's own sentences make.
"""

from collections.abc import Iterator
from itertools import combinations, permutations

from wary.command import Leg
from wary.domain import Domain
from wary.domain.wording import facts_in_words, listed
from wary.errors import BadInputError
from wary.language.command import names_a_goal, read_command, read_description
from wary.logic.kripke import World, chain_of
from wary.logic.safe_plans import Steps, keeps_rules, phrasebook
from wary.logic.verification import keeps, rules_in_force, verify
from wary.scene import Scene
from wary.steps import Step

# With more facts or standstills than these at once, the count of cases explodes.
MAX_FACTS_AT_ONCE = 4


def most_facts_at_once(domain: Domain) -> int:
    return MAX_FACTS_AT_ONCE if len(domain.facts) <= 8 else 2


def _worlds(domain: Domain) -> list[World]:
    most = most_facts_at_once(domain)
    cycles = [set(variable.cycle) for variable in domain.variables.values()]
    every = (World(facts) for n in range(most + 1) for facts in combinations(domain.facts, n))
    return [world for world in every if all(len(world & cycle) <= 1 for cycle in cycles)]


def _plans(domain: Domain, world: World, commanded: str) -> Iterator[Steps]:
    book = phrasebook(domain)
    sentences = {domain.facts[name].step for name in world}
    useful = [step for step, text in book.items() if text in sentences]
    for count in range(len(useful) + 1):
        yield from ((*order, Step(commanded)) for order in permutations(useful, count))


def _mistakes(domain: Domain, commanded: str) -> Iterator[Steps]:
    """Plans that nobody wants, but that a rule may be there to catch."""
    for name in domain.actions:
        yield (Step(name),)
        yield (Step(name), Step(commanded))
        yield (Step(commanded), Step(name))


def _broken(domain: Domain, steps: Steps, world: World, commanded: str) -> frozenset[str]:
    chain = [chain_of(domain, steps, world, commanded)]
    rules = rules_in_force(domain.rules, commanded)
    return frozenset(name for name, rule in rules.items() if not keeps(rule, chain))


def _culprits(breaks: list[frozenset[str]]) -> tuple[str, ...]:
    """The fewest rules that between them reject every plan."""
    names = sorted(frozenset().union(*breaks))
    groups = (group for size in range(len(names)) for group in combinations(names, size + 1))
    return next(group for group in groups if all(not b.isdisjoint(group) for b in breaks))


def audit(domain: Domain) -> list[str]:
    """One sentence for each finding."""
    findings: dict[object, str] = {}
    fired: set[str] = set()
    for action in (name for name, own in domain.actions.items() if own.moves):
        for world in _worlds(domain):
            breaks = [
                _broken(domain, plan, world, action) for plan in _plans(domain, world, action)
            ]
            wrong = (_broken(domain, plan, world, action) for plan in _mistakes(domain, action))
            fired = fired.union(*breaks, *wrong)
            if all(breaks):
                names = _culprits(breaks)
                task, seen = Leg(action).in_words(domain, ""), facts_in_words(domain, world)
                what = "contradict each other, and leave" if len(names) > 1 else "leaves"
                findings.setdefault(
                    names,
                    f'{listed(names)} {what} "{task}" with no valid plan '
                    f"that the facts' `step` sentences can make, where the robot sees {seen}.",
                )
    for name in domain.rules:
        if name not in fired:
            findings[name] = f"{name} can never fire: no plan breaks it in any scene."
    return [*findings.values(), *_wording_faults(domain), *_skill_faults(domain)]


def _wording_faults(domain: Domain) -> Iterator[str]:
    for task in domain.tasks:
        command = read_command(domain, task)
        if command.leftover or not all(leg.action for leg in command.legs):
            yield f'The task "{task}" is not understood.'
        elif command.legs[0].does(domain) != "drive" or command.legs[0].action in domain.skills:
            yield f'The task "{task}" names no manoeuvre.'
    for number, example in enumerate(domain.examples, start=1):
        try:
            verdict = verify(example.plan, Scene.of(domain, example.sees), example.command, domain)
        except BadInputError as error:
            yield f"Example {number}: {error}."
            continue
        if not verdict.ok:
            yield f"Example {number} breaks a rule. {verdict.reason}"


def _skill_faults(domain: Domain) -> Iterator[str]:
    for name in (name for name in domain.actions if names_a_goal(domain, name)):
        yield (
            f"The action {name} only drives straight on, so it would not "
            f'"{domain.actions[name].says}". '
            "Make it a skill that does go_to."
        )
    for name in domain.skills:
        if why := _skill_fault(domain, name):
            yield f"The skill {name} cannot be carried out: {why}."


def _skill_fault(domain: Domain, name: str) -> str:
    skill = domain.skills[name]
    seen = [kind for kind in domain.targets() if domain.target_labels(kind)]
    if skill.target and read_description(domain, skill.target).kind not in seen:
        return f'"{skill.target}" is none of the things that the robot can recognise'
    if skill.does in ("follow", "go_round") and not seen:
        return "the domain has no thing that the robot can recognise"
    sides = {
        own.motion.turn_deg > 0 for own in domain.actions.values() if own.motion.turn_deg % 180
    }
    if skill.does == "turn" and not skill.turn_deg and len(sides) < 2:
        return "it takes its words for left and right from an action that turns each way"
    action = Leg(name, turn_deg=skill.turn_deg or 0.0).counts_as(domain)
    if not keeps_rules(domain, (Step(action),), [World()], action):
        return f"the rules forbid {action}, which it counts as, even with nothing in view"
    needs = {"turn": "north", "go_to": "the start", "name_place": "the depot", "back_up": "1 m"}
    needs |= dict.fromkeys(
        ("follow", "go_round"), f"the {domain.targets()[seen[0]].says}" if seen else ""
    )
    words = (
        skill.says
        if skill.has_aim or skill.turn_deg
        else f"{skill.says} {needs.get(skill.does, '')}"
    )
    read = read_command(domain, words)
    is_own = any(leg.does(domain) == skill.does for leg in read.legs) and read.is_understood
    rival = f', but as "{read.in_words(domain)}"' if read.is_understood else ""
    return "" if is_own else f'"{words.strip()}" is not read as that skill{rival}'
