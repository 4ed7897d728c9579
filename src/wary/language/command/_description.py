"""What a target's words say of it: "the second white cart on the left"."""

from dataclasses import dataclass

from wary.language.command._things import ThingGrammar


@dataclass(frozen=True)
class Description:
    """It has one colour of each set in `colours`, and is the `nth` from the robot.

    `unchecked` are the words, as typed, that nothing which the robot measures can bear out.
    """

    kind: str = ""
    colours: tuple[frozenset[str], ...] = ()
    whereabouts: tuple[str, ...] = ()
    nth: int = 0
    unchecked: str = ""


def description_of(grammar: ThingGrammar) -> Description:
    text, kind, nth, at = grammar.text, "", 0, 0
    colours, whereabouts, unchecked = list[frozenset[str]](), list[str](), list[int]()
    if named := grammar.named(0):
        kind = named[0][0]
    noun_end = named[0][1] if named else len(text.words)
    while at < len(text.words):
        found = text.at(at, "colour", "whereabouts", "nth", "object", "plain", "and")
        own = found[0] if found else None
        is_of_another = own and own.kind == "object" and at >= noun_end
        # From "near the gate" on, the words are about the gate.
        leads_away = at >= noun_end and unchecked and text.at(unchecked[-1], "preposition")
        if own is None or is_of_another or leads_away:
            unchecked += range(at, len(text.words) if own else at + 1)
            at = unchecked[-1] + 1
            continue
        if own.kind == "colour":
            colours.append(frozenset(own.value.split("+")))
        whereabouts += [own.value] * (own.kind == "whereabouts")
        nth, at = own.value if own.kind == "nth" else nth, own.end
    words = grammar.quoted(unchecked[0], unchecked[-1] + 1) if unchecked else ""
    return Description(kind, tuple(colours), tuple(whereabouts), nth, words)
