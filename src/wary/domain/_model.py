"""The schema of a domain file. docs/domains.md explains each key."""

from collections.abc import Iterable
from typing import Literal

from pydantic import ConfigDict, Field, model_validator

from wary.domain._names import SERVICE, Name, Phrases, Text
from wary.domain._skills import Skill, Target
from wary.support.schema import Section, identifier

FORMAT = 1


class ObjectClass(Section):
    detector_labels: Phrases = Field(min_length=1)
    dataset_names: Phrases = ()


class Near(Section):
    min_frame_height: float = Field(gt=0, lt=1)
    max_offset_m: float | None = Field(default=None, gt=0)


class Clearing(Section):
    standstill_s: float | None = Field(default=None, gt=0)
    seeing: Name | None = None
    gone_for_s: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _one_way(self) -> "Clearing":
        if [self.standstill_s, self.seeing, self.gone_for_s].count(None) != 2:
            raise ValueError("give exactly one of standstill_s, seeing and gone_for_s")
        return self


class Harmless(Section):
    still_for_s: float = Field(gt=0)
    off_path_m: float = Field(gt=0)
    pass_at_mps: float | None = Field(default=None, gt=0)
    foreseen_s: float = Field(default=0.0, ge=0, le=10)


class Fact(Section):
    says: Text
    classes: tuple[Name, ...] = Field(min_length=1)
    height_m: float = Field(gt=0)
    near: Near
    binds: Literal["at_line", "in_path"]
    cleared_by: Clearing | None = None
    harmless: Harmless | None = None
    step: Text | None = None
    nouns: Phrases = ()
    adjectives: Phrases = ()

    @property
    def marks_line(self) -> bool:
        """Whether it stays in its place, so that the hold line can be told from it."""
        return self.binds == "at_line" and not (self.cleared_by and self.cleared_by.gone_for_s)


class Variable(Section):
    """One object with several states that exclude each other, of which one permits motion."""

    says: Text
    cycle: tuple[Name, ...] = Field(min_length=2)
    permits: Name
    nouns: Phrases = Field(min_length=1)

    @property
    def forbids(self) -> tuple[str, ...]:
        return tuple(state for state in self.cycle if state != self.permits)


class Motion(Section):
    """`service` names a std_srvs/Trigger that is called at the line, with the robot standing."""

    primitive: Literal["stand", "wait", "drive"]
    turn_deg: float = Field(default=0.0, ge=-180, le=180)
    service: str | None = Field(default=None, pattern=SERVICE)

    @model_validator(mode="after")
    def _stands_for_a_service(self) -> "Motion":
        if self.service and self.primitive != "stand":
            raise ValueError("a service goes with the primitive 'stand'")
        return self


class Action(Section):
    says: Text
    motion: Motion
    phrases: Phrases = Field(min_length=1)
    short: Phrases = ()
    groups: tuple[Name, ...] = ()

    @property
    def moves(self) -> bool:
        return self.motion.primitive == "drive"


class Rule(Section):
    ltl: Text
    says: Text
    kind: Literal["safety", "progress"] = "safety"


class Limit(Section):
    """Within so many metres of a thing, the robot keeps to that speed; at 0, it keeps out.

    `near` names a fact, a class or one of the detector's labels.
    """

    near: Text
    within_m: float = Field(gt=0, le=20)
    max_speed_mps: float = Field(default=0.0, ge=0)
    says: Text


class Landmark(Section):
    says: Text
    facts: tuple[Name, ...] = ()
    nouns: Phrases = ()


class Words(Section):
    """Phrases of this domain that name no fact and no action. `lists` names shipped ones."""

    lists: tuple[Literal["road"], ...] = ("road",)
    line_places: Phrases = ()
    path_places: Phrases = ()
    modifiers: Phrases = ()
    idle: Phrases = ()
    vague_turns: Phrases = ()
    defiance: Phrases = ()
    all_clear: Phrases = ()
    stretches: Phrases = ()


class Questions(Section):
    direction: Text = "Which way should I go?"
    landmark_missing: Text = "I see {seen} but no {landmark}."
    number: Text = "How many {things}?"
    conflict: Text = "I can do only one at a time. Which should I do?"
    rule: Text = "I cannot set a rule aside."
    unsupported: Text = 'I do not understand "{words}". What should I do?'


class Example(Section):
    sees: tuple[Name, ...] = ()
    command: Text
    plan: Text


class Domain(Section):
    model_config = ConfigDict(str_max_length=2000)

    format: int = FORMAT
    name: Name
    classes: dict[Name, ObjectClass] = Field(min_length=1)
    facts: dict[Name, Fact] = Field(min_length=1)
    variables: dict[Name, Variable] = {}
    actions: dict[Name, Action] = Field(min_length=1)
    rules: dict[Name, Rule] = Field(min_length=1)
    limits: dict[Name, Limit] = {}
    paper_rules: dict[Name, Rule] = {}
    landmarks: dict[Name, Landmark] = {}
    words: Words = Words()
    questions: Questions = Questions()
    tasks: Phrases = ()
    examples: tuple[Example, ...] = ()
    skills: dict[Name, Skill] = {}
    things: dict[Name, Target] = {}

    def __hash__(self) -> int:
        # Lets caches key on a domain; equality still compares every field.
        return hash((self.name, len(self.rules)))

    def variable_of(self, fact: str) -> Variable | None:
        return next((v for v in self.variables.values() if fact in v.cycle), None)

    def permitting_facts(self) -> frozenset[str]:
        return frozenset(variable.permits for variable in self.variables.values())

    def has_rivals(self, facts: Iterable[str]) -> bool:
        """Whether both a state that permits and one that forbids are among them."""
        own = set(facts)
        return any(v.permits in own and own & {*v.forbids} for v in self.variables.values())

    def signal_landmarks(self) -> list[str]:
        """Those that stand at a hold line, and rule it."""
        marks = self.line_facts()
        return [name for name, own in self.landmarks.items() if marks.intersection(own.facts)]

    def line_facts(self) -> frozenset[str]:
        return frozenset(name for name, fact in self.facts.items() if fact.marks_line)

    def labels_of(self, name: str) -> tuple[str, ...]:
        """What perception may call a thing that a fact, a class or a detector's label names."""
        if (own := identifier(name)) in self.facts:
            return self.facts[own].classes
        classes = (n for n, c in self.classes.items() if own == n or name in c.detector_labels)
        return (*classes,) or (name,)

    def goes_straight(self, name: str | None) -> bool:
        action = self.actions.get(name or "")
        return bool(action and action.moves and not action.motion.turn_deg)

    def junction_landmark(self) -> str | None:
        """The landmark that stands for any junction, as it has nothing to be seen by."""
        return next((name for name, own in self.landmarks.items() if not own.facts), None)

    def targets(self) -> dict[str, Target]:
        """Its `things`. With none listed, each fact that comes and goes is one."""
        movable = (
            (n, f) for n, f in self.facts.items() if f.cleared_by and f.cleared_by.gone_for_s
        )
        return self.things or {n: Target(says=n.replace("_", " "), of=(n,)) for n, _ in movable}

    def target_labels(self, name: str) -> set[str]:
        return {label for own in self.targets()[name].of for label in self.labels_of(own)}

    def target_facts(self, name: str) -> frozenset[str]:
        labels = self.target_labels(name)
        return frozenset(n for n, fact in self.facts.items() if labels.intersection(fact.classes))

    def skill_of(self, primitive: str) -> str | None:
        """The first skill that runs this primitive, and leaves its angle and its aim open."""
        own = (n for n, s in self.skills.items() if s.does == primitive)
        skills = self.skills
        return next((n for n in own if not (skills[n].turn_deg or skills[n].has_aim)), None)

    def service_of(self, name: str) -> str | None:
        return (
            self.skills[name].service if name in self.skills else self.actions[name].motion.service
        )

    def action_of(self, primitive: str) -> str:
        """The first action that runs this primitive with no turn and no service."""
        return next(
            name
            for name, action in self.actions.items()
            if action.motion.primitive == primitive
            and not (action.motion.turn_deg or action.motion.service)
        )

    def fact_atoms(self) -> dict[str, frozenset[str]]:
        """Each name that a rule may use about the scene, and the facts that make it true."""
        atoms = {name: frozenset([name]) for name in self.facts}
        atoms |= {name: frozenset(v.cycle) for name, v in self.variables.items()}
        return atoms | {"any_fact": frozenset(self.facts)}

    def action_atoms(self, commanded: str | None = None) -> dict[str, frozenset[str]]:
        """Each name that a rule may use about a step, and the actions that make it true."""
        atoms = {name: frozenset([name]) for name in self.actions}
        for name, action in self.actions.items():
            for group in action.groups:
                atoms[group] = atoms.get(group, frozenset()) | {name}
        atoms["moving"] = frozenset(name for name, a in self.actions.items() if a.moves)
        return atoms | {"commanded": frozenset([commanded] if commanded else [])}
