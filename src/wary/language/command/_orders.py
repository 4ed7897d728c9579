"""The grammar of a command's orders, bans and provisos, and of the words between them."""

from collections.abc import Iterator

from wary.language.command._pieces import (
    Aim,
    Amount,
    Angle,
    Ban,
    Deed,
    Mark,
    Order,
    Pace,
    Piece,
    Place,
    Proviso,
    Reading,
    Vague,
    Verb,
)
from wary.language.command._skills import SIDEWAYS, SkillGrammar
from wary.language.conditions import AllClear, Conditions, Facts
from wary.language.standstills import Act, Forms
from wary.steps import cleared_by_seeing


class OrderGrammar(SkillGrammar):
    def longest(self, start: int, before: list[Piece]) -> Reading | None:
        """Of readings that are as long, the first wins. `before` holds the pieces so far."""
        said = [piece for piece in before if piece != "polite"]
        # People who are at it say "moving forward" too.
        forms = ("base",) if said else ("base", "ing")
        found = [
            *self.sides(start, before), *self.measures(start, said[-1] if said else None),
            *self._stress(start, before), *self._defiance(start), *self._prohibition(start, before),
            *self._manoeuvre(start, forms), *self.skills(start, forms), *self.goings(start),
            *self._proviso(start), *self.places(start),
            *(((amount,), end) for amount, end in self.amounts(start)),
            *self.aims(start, may_be_a_place=False), *self._sequence(start, before),
            *self._marks(start),
        ]  # fmt: skip
        # Any words can be a place's name, so that comes last.
        if all(end == start + 1 for _, end in found):
            found += self.aims(start, may_be_a_place=True)
        return max(found, key=lambda own: (own[1], self._says_more(own[0])), default=None)

    def _says_more(self, pieces: tuple[Piece, ...]) -> bool:
        """Than an action in the same words: a skill finds its thing, or has a pace of its own."""
        first, last = pieces[0], pieces[-1]
        return isinstance(first, Deed) and (
            (isinstance(last, Aim) and last.is_thing)
            or self.domain.skills[first.skill].does == "drive"
        )

    def _ways(self, start: int, is_bare: bool = True) -> Iterator[Reading]:
        """A direction with no verb: "left", "second street on the left"."""
        text = self.text
        for at in text.maybe_past(start, "sharp", "to_side"):
            # A short form may be a number, but not that of "180 metres".
            shorts = [m for m in text.at(at, "short") if not text.at(m.end, "unit", "stretch")]
            shorts = [own for own in shorts if not any(self.named_lane(own.end - 1))]
            for short in [] if any(self.angles(at)) or any(self.named_lane(at)) else shorts:
                ends = text.maybe_past(short.end, "side_noun")
                yield from (((Order(short.value, bare=is_bare),), end) for end in ends)
        for count, at in self.ordinals(start):
            sides = [
                side
                for noun in text.past(at, "stretch", "path_place", "vague_turn")
                for side in text.past(noun, "side")
            ]
            for short in [m for side in [at, *sides] for m in text.at(side, "short")]:
                yield (Order(short.value), Place(None, count)), short.end

    def _orders(self, start: int, forms: Forms) -> Iterator[Reading]:
        text, ahead = self.text, self.domain.action_of("drive")
        for verb in text.at(start, "action", "go", "creep", "make", "vague_turn"):
            if verb.form not in forms:
                continue
            # "Pull over to the left" only begins like "pull ... to the left".
            skills = (own.value for own in text.at(start, "skill") if own.end > verb.end)
            is_sideways = any(self.domain.skills[own].does in SIDEWAYS for own in skills)
            if (verb.kind != "action" or verb.value == ahead) and not is_sideways:
                yield from self._ways(verb.end, is_bare=False)
            if verb.kind == "action":
                yield (Order(verb.value),), verb.end
            elif verb.kind == "vague_turn":
                yield (Vague(turns=True),), verb.end
            elif verb.kind == "go" and verb.end not in text.past(start, "action"):
                yield (Order(ahead, loose=True),), verb.end
            elif verb.kind == "make":
                for count, at in self.ordinals(verb.end):
                    ends = text.past(at, "vague_turn", "stretch")
                    yield from (((Vague(turns=True), Place(None, count)), end) for end in ends)
                for angle, end in self.angles(verb.end, is_turning=not text.at(verb.end, "short")):
                    yield (Vague(turns=True), *angle), end

    def _manoeuvre(self, start: int, forms: Forms = ("base",)) -> Iterator[Reading]:
        text = self.text
        yield from (((Vague(turns=False),), end) for end in text.past(start, "two_senses"))
        yield from self._orders(start, forms)
        yield from self._ways(start)
        if text.words[start] == "pass":
            ahead = Order(self.domain.action_of("drive"))
            passed = [*self.places(start + 1), *(((a,), e) for a, e in self.amounts(start + 1))]
            yield from (((ahead, *pieces), end) for pieces, end in passed)
        for after in text.past(start, "polite_ing"):
            yield from self._orders(after, ("ing",))
            yield from self.skills(after, ("ing",))
        for after in text.past(start, "while"):
            yield from ((("together", *p), end) for p, end in self._orders(after, ("ing",)))
        yield from (((Vague(turns=False),), end) for end in text.past(start, "somewhere"))

    def _past_chatter(self, start: int) -> list[int]:
        """The ends of each run of commas and polite words. A "then" before a comma is one."""
        text = self.text
        reached = {end for at in text.past(start, "then") for end in text.past(at, "comma")}
        for at in range(start, len(text.words)):
            if at == start or at in reached:
                reached.update(text.past(at, "comma", "polite"))
        return sorted(reached)

    def _opens_order(self, start: int) -> bool:
        """At once, or behind its place: "at the gate, left"."""
        placed = [at for _, end in self.places(start) for at in self.text.maybe_past(end, "comma")]
        return any(any(self._manoeuvre(at)) for at in (start, *placed) if at < len(self.text.words))

    def _stress(self, start: int, before: list[Piece]) -> Iterator[Reading]:
        """Words that add nothing right behind a step, but would elsewhere: "left right at"."""
        text, last = self.text, before[-1] if before else None
        if start == 0:
            yield from ((("polite",), end) for end in text.past(start, "stress") if end > 1)
            ends = [end for at in text.past(start, "anyway") for end in text.past(at, "comma")]
            yield from ((("polite",), end) for end in ends if text.words[0] == "anyway")
        if text.words[start] == "right" and all(p in ("polite", "comma") for p in before):
            # "Right, go on" may only agree, so it offers a choice.
            for end in filter(self._opens_order, self._past_chatter(start + 1)):
                yield from (((*p, "or"), end) for p, _ in self._ways(start))
        if isinstance(last, Place) or (isinstance(last, Order) and not last.loose):
            yield from ((("polite",), end) for end in text.past(start, "stress"))
        if isinstance(last, Proviso) and text.words[start] == "first":
            yield ("polite",), start + 1
        if isinstance(last, Order | Place):
            # A manoeuvre does not choose its lane.
            for at in text.past(start, "into", "from"):
                yield from ((("remark",), end) for _, end in self.named_lane(at))
        if isinstance(last, Deed):
            yield from ((("polite",), end) for end in text.past(start, "for_a_moment"))
        if isinstance(last, Aim):
            yield from ((("polite",), end) for end in text.past(start, "until_it_stops"))
        if isinstance(last, Angle):
            yield from ((("polite",), end) for end in text.past(start, "again", "in_place"))
        if isinstance(last, Verb):
            yield from ((("polite",), end) for end in text.past(start, "path_place"))
            for after in text.past(start, "just") if not getattr(last, "loose", False) else ():
                yield from self.aims(after, may_be_a_place=False)
        if isinstance(last, Order) and not last.loose:
            if text.words[start] == "again":
                yield ("polite",), start + 1
            if text.words[start] == "right":
                yield from self.places(start + 1)
            if not self.domain.actions[last.action].moves:
                yield from ((("polite",), end) for end in text.past(start, "briefly", "in_place"))
                yield from ((("polite",), end) for end in text.past(start, "short_time"))
                for after in text.past(start, "for"):
                    yield from self.places_named(after)
        places = [piece for piece in before if isinstance(piece, Place)]
        for reach in text.past(start, "reach") if places else []:
            for count, at in self.ordinals(reach):
                if text.words[at : at + 1] == ("one",):
                    # "The second" counts from where the command began.
                    rest = max(count - places[-1].count, 1)
                    yield (Place(places[-1].landmark, rest, further=True),), at + 1
        if "and" in before and text.words[start : start + 2] == ("at", "once"):
            yield ("together",), start + 2
        if isinstance(last, Order | Amount):
            yield from ((("polite",), end) for end in text.past(start, "heading_ahead"))
        if start and text.at(start - 1, "path_place"):
            # "Onto the road that the cart came from"
            for at in text.maybe_past(start, "relative", "with"):
                yield from self.things(at, "at", is_free=True)

    def _banned(self, start: int) -> Iterator[tuple[tuple[str, ...], int]]:
        """The actions under one "not", which reaches over "or" and over a list of directions."""
        text, actions = self.text, self.domain.actions
        for (piece, *more), after in [*self._orders(start, ("base", "ing")), *self._ways(start)]:
            if more or (isinstance(piece, Order) and piece.loose):
                continue
            turns = tuple(name for name, action in actions.items() if action.motion.turn_deg)
            names = (piece.action,) if isinstance(piece, Order) else turns
            yield names, after
            links = [end for at in text.maybe_past(after, "comma") for end in text.past(at, "or")]
            links += [at for at in text.past(after, "and") if text.at(at, "short")]
            for at in text.past(after, "comma"):
                if any(text.at(e, "or", "comma") for e in text.past(at, "short")):
                    links += [at] if "or" in text.words[at:] else []
            for at in links[:1]:
                longest = max(self._banned(at), key=lambda found: found[1], default=None)
                yield from [(names + longest[0], longest[1])] if longest else []
            if isinstance(piece, Vague):
                return  # Any longer reading has come first.

    def _prohibition(self, start: int, before: list[Piece]) -> Iterator[Reading]:
        text = self.text
        # Speech has no commas: "left, no, right". A ban there has a noun: "no right turn".
        may_correct = text.words[start] == "no" and any(isinstance(own, Verb) for own in before)
        for after in text.past(start, "not", "without", "except"):
            for names, end in self._banned(after):
                is_noun = text.words[after].endswith("ing") or text.at(
                    end - 1, "angle_noun", "vague_turn"
                )
                if may_correct and after == start + 1 and not is_noun:
                    continue
                if not all(self.domain.actions[name].moves for name in names):
                    # "No, wait" lacks its comma more often than it means "no waiting".
                    if end not in text.past(start, "correction"):
                        yield ("defiance",), end
                    continue
                yield (Ban(names),), end
                yield from self._not_before(Order(names[0]), end) if len(names) == 1 else ()
            for go in text.past(after, "go"):
                if go == len(text.words) or text.at(go, "comma") or text.words[go] == "yet":
                    end = text.maybe_past(go, "again")[0]
                    yield (Order(self.domain.action_of("stand")),), end
                yield from (((Vague(turns=False),), end) for end in text.past(go, "somewhere"))
                yield from self._not_before(Order(self.domain.action_of("drive"), loose=True), go)
            for (place,), end in self.places(after) if text.words[start] != "no" else []:
                if isinstance(place, Place) and place.count == 1:
                    yield (Place(place.landmark, relation="not"),), end

    def _not_before(self, order: Order, start: int) -> Iterator[Reading]:
        for until in self.text.past(start, "until"):
            for said, end in self.statements(until, True):
                yield from (((order, proviso), end) for proviso in self._awaiting(said))

    def _forbids(self, facts: Facts) -> bool:
        variable = self.variable(facts)
        return variable.permits not in facts if variable else facts <= self.can_go

    def _defiance(self, start: int) -> Iterator[Reading]:
        text = self.text
        ends = text.past(start, "ignore", "rules")
        for at in text.past(start, "defy", "ignore", "dismiss"):
            ends += [end for _, end in [*self.subject(at), *self.states(at)]]
            ends += [*text.past(at, "rules"), *(end for _, end in self.statement(at, False))]
        for at in text.past(start, "not", "without"):
            ends += [end for _, end in self.standstill(at, ("base", "ing")) if end > at + 1]
            ends += text.past(at, "await", "yield", "let", "glance")
        # The preposition may be the last word of an action: "go through".
        verbs = [end for _, end in self._orders(start, ("base",))]
        for at in [start + 1, *verbs, *text.past(start, "short")]:
            word = text.words[at - 1]
            if word in ("through", "over", "into", "on", "past", "against"):
                for facts, end in [*self.states(at), *self.noun(at)]:
                    passable = facts <= self.can_go and word in ("past", "on")
                    ends += [end] if self._forbids(facts) and not passable else []
        for at in text.past(start, "while"):
            for (said, *_), end in self.statement(at, False):
                ends += [end] if said.holds and self._forbids(said.facts) else []
        for at in text.past(start, "before"):
            ends += [end for said, end in self.statement(at, True) if self._awaiting(said)]
        yield from ((("defiance",), end) for end in ends)

    def _awaiting(self, said: Conditions, ordered: bool = False) -> list[Proviso]:
        """The proviso that the conditions make, if waiting meets them."""
        if (waits := self.waits_for(said)) is None:
            return []
        if all(isinstance(condition, AllClear) for condition in said):
            return [Proviso(frozenset(), None, ordered)]
        untils = [e.step.until for e in waits if isinstance(e, Act) and e.step.until]
        overs = [cleared_by_seeing(self.domain, u.facts) if u.holds else u.facts for u in untils]
        lasting = [over for over in overs if not over <= self.can_go]
        landmark = self.landmark_of(lasting[0]) if lasting else None
        return [Proviso(frozenset().union(*overs), landmark, ordered)]

    def _proviso(self, start: int) -> Iterator[Reading]:
        text = self.text
        for link in text.at(start, "after", "when", "if"):
            said = [*self.statements(link.end, True)]
            said += [((self._bare_target(state),), end) for state, end in self.states(link.end)]
            for conditions, end in said:
                # "If it is open" may mean "else do not", but "if it is clear" only urges care.
                if link.kind != "if" or not any(c.holds for c in conditions):
                    yield from (((proviso,), end) for proviso in self._awaiting(conditions))
        for after in text.past(start, "if"):
            for there, end in self.statement(after, False):
                gone = tuple(own.negated() for own in there)
                for at in text.maybe_past(end, "comma", "then"):
                    for _, stood in self.standstill(at, ("base",)):
                        ends = [
                            e
                            for own in text.maybe_past(stood, "comma")
                            for e in text.past(own, "otherwise")
                        ]
                        yield from (((p,), e) for p in self._awaiting(gone) for e in ends)
        for after in text.past(start, "on"):
            for state, end in self.states(after):
                yield from (((p,), end) for p in self._awaiting((self._bare_target(state),)))
        for events, end in self.standstill(start, ("base",)):
            untils = [e.step.until for e in events if isinstance(e, Act)]
            if all(untils):
                waits = tuple(filter(None, untils))
                if any(e.step.only_if and e.step.until and not e.step.until.holds
                       for e in events if isinstance(e, Act)):  # fmt: skip
                    waits = (AllClear(self.can_go, False),)
                yield from (((proviso,), end) for proviso in self._awaiting(waits, True))

    def _sequence(self, start: int, before: list[Piece]) -> Iterator[Reading]:
        """Words of order, where they agree with the order of the text."""
        text = self.text
        said = [piece for piece in before if piece != "polite"]
        opens = not any(isinstance(piece, Order | Deed | Pace) for piece in said)
        for end in text.past(start, "first"):
            following = [
                at for e in text.maybe_past(end, "comma", "and") for at in text.at(e, "then")
            ]
            if opens or (following and sum(isinstance(piece, Order) for piece in said) == 1):
                yield ("polite",), end
        verbs: list[tuple[int, Forms]] = []
        if opens or said[-1] == "then":
            for at in text.past(start, "after"):
                verbs += [(at, ("ing",)), *((e, ("base",)) for e in text.past(at, "lead"))]
                verbs += [(e, ("ed",)) for e in text.past(at, "have")]
        if said and isinstance(said[-1], Order | Place | Amount | Proviso):
            for at in text.past(start, "before"):
                verbs += [(at, ("ing",)), *((e, ("base",)) for e in text.past(at, "lead"))]
        for at, forms in verbs:
            yield from ((("then", *pieces), end) for pieces, end in self._orders(at, forms))

    def _negates(self, start: int) -> bool:
        """Whether a "no" here belongs to what follows: "no need to", "no faster", "no photo"."""
        text, skills = self.text, self.domain.skills
        unwanted = text.at(start + 1, "skill_short", "skill_noun")
        return text.words[start] == "no" and (
            any(end > start + 1 for end in text.past(start, "not"))
            or any(skills[own.value].does in ("pace", "picture") for own in unwanted)
            or bool(text.at(start + 1, "more", "picture_kind") and not text.at(start + 1, "number"))
        )

    def _marks(self, start: int) -> Iterator[Reading]:
        text = self.text
        marks: tuple[Mark, ...] = (
            "then", "or", "and", "but", "comma", "correction", "together", "whichever", "polite",
        )  # fmt: skip
        for mark in (own for own in marks if own != "correction" or not self._negates(start)):
            ends = text.past(start, mark)
            # A command that ends on "but" or "and then" was cut short.
            cut = mark == "but" or (mark == "then" and start > 0 and text.at(start - 1, "and"))
            yield from (((mark,), end) for end in ends if not cut or end < len(text.words))
        yield from ((("comma",), end) for end in text.past(start, "colon"))
        ends = text.past(start, "when_safe", "obeying", "instead", "purpose")
        if not any(self.skills(start, ("base",))):
            ends += [end for _, end in self.idle(start, ("base",))]
        yield from ((("polite",), end) for end in ends)
