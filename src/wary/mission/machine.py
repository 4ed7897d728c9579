"""The mission as a pure function: step(state, event, now) -> (state, effects)."""

from dataclasses import replace

from wary.clarify import Category, Question, about_places, answered, read_command
from wary.clarify.targets import aim_in_words, aimed_at, candidates, wanted_labels
from wary.command import START, Command, Leg
from wary.domain.wording import facts_in_words, listed
from wary.errors import BadInputError
from wary.judgement import Draft, Judgement
from wary.mission import messages as m
from wary.mission._asking import ask, proposed, unclear
from wary.mission._phases import Result, after, enter, finish
from wary.mission.corrections import Correction, another_target, correction_of
from wary.mission.doubt import Doubt, doubt_about, leg_to_look_for
from wary.mission.look_round import LookRound, may_look_round
from wary.mission.outlook import Outlook
from wary.mission.own_signal import scene_for
from wary.mission.resuming import offer_of
from wary.mission.state import SERVED_BY, Mission, Phase
from wary.mission.wishes import fitted, said_back, speed_for
from wary.motion.skills import refusal
from wary.scene import Scene, State

# Each step on counts for at least this much of the way that the robot may seek.
_TRY_M = 3.0
_GUARDING = "Guarding a goal from outside."


def step(state: Mission, event: m.Event, now_s: float) -> Result:
    """`now_s` comes from a steady clock."""
    if isinstance(event, m.Commanded):
        if correction := correction_for(state, event.text):
            return after(m.Turn("answer", text=event.text), _corrected(state, correction, now_s))
        return _start(state, event.text, now_s)
    if isinstance(event, m.Guarded):
        return _guard(state, event.goal_id, now_s)
    if isinstance(event, m.Located):
        return replace(state, line_ahead_m=event.line_ahead_m), []
    if isinstance(event, m.Placed):
        return state if event == state.placed else replace(state, placed=event), []
    if isinstance(event, m.Resumed):
        return _resume(state, now_s)
    if state.phase == Phase.IDLE:
        return state, []
    if isinstance(event, m.Cancelled):
        return finish(state, event.outcome, event.reason)
    if isinstance(event, m.Replied) and event.request != state.request:
        return state, []
    match event, state.phase:
        case m.Tick(), Phase.ASKING if now_s > state.deadline_s:
            return finish(state, "unclear", f"No answer came to: {state.status}")
        case m.Tick(), Phase.PLANNING if state.unread and now_s > state.deadline_s:
            return after(m.Abandon(), proposed(state, (), now_s))
        case m.Replied(answer=answer), Phase.PLANNING if state.unread:
            return proposed(
                state, answer.readings if isinstance(answer, m.Proposals) else (), now_s
            )
        case m.Tick(), _ if now_s > state.deadline_s:
            return finish(state, "failed", f"The {SERVED_BY[state.phase]} node did not answer.")
        case m.Replied(answer=Scene() as scene), Phase.OBSERVING:
            scene = scene_for(
                state.domain, state.look_round.joined(scene), state.leg, state.profile
            )
            state = replace(state, scene=scene, looks=state.looks + 1)
            doubt = _doubt(state)
            noted = (doubt.cause, doubt.reason) if doubt else ("", "")
            return after(
                m.Turn("look", *noted, state.command, scene), _observed(state, doubt, now_s)
            )
        case m.Replied(answer=Question() | None as question), Phase.CLARIFYING:
            question = question or _about_junction(state)
            asked = (question.category.value, question.text) if question else ("", "")
            result = unclear(state, question, now_s) if question else _clarified(state, now_s)
            return after(m.Turn("clarify", *asked, state.command, state.scene), result)
        case m.Answered(text=text), Phase.ASKING:
            return after(m.Turn("answer", text=text), _answered(state, text, now_s))
        case m.Replied(answer=Draft() as draft), Phase.PLANNING:
            state = enter(state, Phase.JUDGING, "Checking the plan.", now_s)
            return state, [m.Judge(state.request, state.leg, state.scene, draft)]
        case m.Replied(answer=Judgement() as judgement), Phase.JUDGING:
            turn = m.Turn("plan", "approved" if judgement.approved else "refused", judgement.plan)
            return after(turn, _judged(state, judgement, now_s))
        case m.Replied(answer=("done", reason)), Phase.EXECUTING:
            return _next_leg(state, now_s, reason)
        case m.Replied(answer=(outcome, reason)), _ if outcome != "done":
            return finish(state, outcome, reason)
    return state, []


def _make_way(state: Mission, reason: str) -> Result:
    """For a new mission."""
    effects: list[m.Effect] = []
    if state.phase != Phase.IDLE:
        state, effects = finish(state, "cancelled", reason)
    return replace(state, outcome="", ended=None), effects


def _start(state: Mission, text: str, now_s: float) -> Result:
    """The old mission ends first, even if the new command turns out to be no good."""
    state, effects = _make_way(state, "A new command has replaced this one.")
    try:
        command = read_command(state.domain, text, state.places)
        may_seek_m = state.profile.mission.first_seek_m
        state, more = _take_on(replace(state, may_seek_m=may_seek_m), command, now_s)
    except BadInputError as error:
        state, more = finish(state, "bad_command", str(error))
    return state, [*effects, m.Turn("command", text=text), *more]


def _resume(state: Mission, now_s: float) -> Result:
    if not ((offer := offer_of(state)).way and (rest := state.broken_off)):
        return state, []
    rest = replace(rest, request=state.request, placed=state.placed, questions=0)
    rest = replace(rest, pace_mps=state.pace_mps, told_places=state.told_places)
    rest = replace(rest, line_ahead_m=state.line_ahead_m)
    if offer.way == "same_plan":
        rest = enter(rest, Phase.EXECUTING, f"Going on: {offer.words}", now_s)
        follow = m.Follow(rest.request, rest.plan_id, resumes=True)
        return rest, [m.Turn("command", "resumed", offer.words), follow]
    if not rest.plan_id:  # Nothing vouches for where its targets were.
        legs = tuple(replace(leg, aim=()) for leg in rest.command.legs)
        rest = replace(rest, command=replace(rest.command, legs=legs))
    begin = _next_leg if offer.way == "next_leg" else _begin_leg
    return after(m.Turn("command", "retried", offer.words), begin(rest, now_s))


def _guard(state: Mission, goal_id: str, now_s: float) -> Result:
    """There is nothing to read or to plan, so the supervisor alone stands between."""
    state, effects = _make_way(state, "A goal from outside has replaced this command.")
    command = Command((Leg(state.domain.action_of("drive")),))
    state = replace(state, command=command, is_guarding=True)
    state = enter(state, Phase.EXECUTING, _GUARDING, now_s)
    return state, [*effects, m.Turn("command", text=_GUARDING), m.Follow(state.request, goal_id)]


def correction_for(state: Mission, text: str) -> Correction | None:
    """What the words would change in the running command, if they do not replace it."""
    return correction_of(state.domain, state.leg, text) if state.phase != Phase.IDLE else None


def _corrected(state: Mission, correction: Correction, now_s: float) -> Result:
    domain, leg = state.domain, state.leg
    if correction.pace:
        speed_mps = speed_for(state.profile, correction.pace, leg.speed_mps)
        legs = tuple(
            replace(own, speed_mps=speed_mps * own.travels(domain)) for own in state.command.legs
        )
        state = replace(state, command=replace(state.command, legs=legs), corrected_mps=speed_mps)
        return state, [m.Turn("reading", text=f"I go on at {speed_mps:g} m/s.")]
    if not (correction.target or correction.is_the_other):
        return state, [m.Turn("reading", text="I go on.")]
    scene = state.aimed_in if leg.aim else state.scene
    if not (other := another_target(domain, leg, scene, correction)):
        return finish(state, "unclear", f"I have seen no other like the {leg.target}.")
    leg, question = other
    command = replace(state.command, legs=(leg, *state.command.legs[1:]))
    state = replace(state, command=command, aimed_in=scene, questions=0, misheard="")
    state, effects = _take_on(state, command, now_s) if leg.aim else ask(state, question, now_s)
    return state, [m.Abandon(), *effects]


def _take_on(state: Mission, asked: Command, now_s: float) -> Result:
    """Says back what it has understood, or refuses what this robot cannot do."""
    domain, profile = state.domain, state.profile
    if not asked.is_understood or asked.only_stands(domain) or state.misheard:
        return _begin_leg(replace(state, command=asked), now_s)
    command = fitted(domain, profile, asked, state.pace_mps)
    if refused := next(filter(None, (refusal(domain, profile, leg) for leg in command.legs)), ""):
        return finish(state, "refused", refused)
    which = aim_in_words(domain, command.legs[0], state.aimed_in)
    state, effects = _begin_leg(replace(state, command=command), now_s)
    if about_places(domain, command, state.places):
        return state, effects  # It has read the words, but has yet to ask what they name.
    words = said_back(domain, profile, asked, command) + (which and f" That is {which}.")
    status = state.status if state.phase == Phase.IDLE else f"{words} {state.status}"
    return replace(state, status=status), [m.Turn("reading", text=words, command=command), *effects]


def _begin_leg(state: Mission, now_s: float) -> Result:
    command, domain = state.command, state.domain
    # Standing still needs no model, and is never the wrong answer to words that ask for it.
    if command.only_stands(domain) and not command.defiant:
        unread = "".join(f' I do not understand "{words}".' for words in command.leftover[:1])
        return finish(state, "done", f"Standing still.{unread}")
    if command.is_understood and state.leg.does(domain) == "pace":
        state = replace(state, pace_mps=state.leg.speed_mps)
        return _next_leg(state, now_s, f"From now on I keep to {state.pace_mps:g} m/s.")
    return _look(replace(state, looks=0, plans=0), None, now_s)


def _look(state: Mission, doubt: Doubt | None, now_s: float) -> Result:
    status = f"{doubt.reason} Looking again." if doubt else "Looking."
    state = enter(state, Phase.OBSERVING, status, now_s)
    leg = state.command.legs[state.look_round.turns_left]
    return state, [m.Observe(state.request, doubt, wanted_labels(state.domain, leg))]


def _doubt(state: Mission) -> Doubt | None:
    leg = leg_to_look_for(state.domain, state.command)
    is_last_look = state.looks >= state.profile.mission.max_looks
    return doubt_about(
        state.domain, state.scene, leg, state.profile, is_last_look, state.line_ahead_m
    )


def _observed(state: Mission, doubt: Doubt | None, now_s: float) -> Result:
    command, profile = state.command, state.profile
    leg, may_look = leg_to_look_for(state.domain, command), state.looks < profile.mission.max_looks
    step_m = 0.0
    if state.may_seek_m > 0 and not state.is_seeking:
        outlook = _outlook(state)
        step_m = outlook.step_on_m(state.leg, leg, doubt) if state.is_under_way else 0.0
        step_m = step_m or (0.0 if doubt and may_look else outlook.step_closer_m(leg, doubt))
    if step_m:
        return _seek(state, step_m, now_s)
    if doubt and may_look:
        return _look(state, doubt, now_s)
    if (
        doubt
        and doubt.cause == "target"
        and state.may_seek_m
        and not state.look_round.turns
        and may_look_round(state.domain, profile)
    ):
        look_round = LookRound.begun(profile)
        command = replace(command, legs=(*look_round.legs(state.domain), *command.legs), said="")
        state, effects = _begin_leg(replace(state, command=command, look_round=look_round), now_s)
        return replace(state, status=f"{doubt.reason} I will turn once round to look."), effects
    if doubt and doubt.cause not in ("landmark", "target"):
        return _doubted(state, doubt, now_s)
    looked = f"I {listed(list(dict.fromkeys(state.scene.looks)))}. " if state.scene.looks else ""
    seen = facts_in_words(state.domain, state.scene.named(State.PRESENT))
    state = enter(state, Phase.CLARIFYING, f"{looked}I see {seen}.", now_s)
    return state, [m.Clarify(state.request, command, state.scene)]


def _doubted(state: Mission, doubt: Doubt, now_s: float) -> Result:
    if state.looks < state.profile.mission.max_looks:
        return _look(state, doubt, now_s)
    looks = f"{state.looks} look{'s' * (state.looks != 1)}"
    return finish(state, "unsure", f"{doubt.reason} I stay put after {looks}.")


def _outlook(state: Mission) -> Outlook:
    return Outlook(state.domain, state.profile, state.scene, state.line_ahead_m)


def _about_junction(state: Mission) -> Question | None:
    is_lacking = _outlook(state).lacks_junction(state.leg)
    if not (is_lacking and state.leg.travels(state.domain)):
        return None
    offer = replace(state.leg, landmark=None, count=1)
    text = f"I see no junction. {offer.in_words(state.domain, ' here?')}"
    return Question(Category.LANDMARK_MISSING, text, ("yes", "no"), offer=offer)


def _seek(state: Mission, step_m: float, now_s: float) -> Result:
    step = Leg(state.domain.action_of("drive"), distance_m=min(step_m, state.may_seek_m))
    step = replace(step, speed_mps=state.leg.speed_mps)
    command = replace(state.command, legs=(step, *state.command.legs), said="")
    state = replace(state, command=command, may_seek_m=state.may_seek_m - max(step_m, _TRY_M))
    return _observed(replace(state, is_seeking=True, looks=1), _doubt(state), now_s)


def _answered(state: Mission, text: str, now_s: float) -> Result:
    assert state.question
    unread = m.Turn("reading", "unread", f'I did not understand the answer "{text[:80]}".')
    try:
        command = answered(state.domain, state.command, state.question, text, state.places)
    except BadInputError:
        return after(unread, ask(replace(state, misheard=unread.text), state.question, now_s))
    if command is None:
        return finish(state, "cancelled", "The command was called off.")
    is_unread = command == state.command and not state.question.offer
    state = replace(state, question=None, misheard=unread.text * is_unread)
    result = _take_on(state, command, now_s)
    return after(unread, result) if is_unread else result


def _settled(state: Mission) -> Command:
    """With the junctions that it counts, the spot that it comes back to, and its first target."""
    domain, scene, legs = state.domain, state.scene, list[Leg]()
    for leg in state.command.legs:
        if leg.count > 1 and not leg.distance_m:
            leg = replace(leg, landmark=leg.landmark or domain.junction_landmark())
        if (
            leg.place == START
            and not leg.aim
            and any(own.travels(domain) for own in legs[state.look_round.turns_left :])
        ):
            leg = replace(leg, aim=(0.0, 0.0, scene.stamp_s))
        if leg.target and not (leg.aim or legs):
            found = candidates(domain, leg, scene, state.profile.clarifier.least_colour)
            leg = aimed_at(leg, found[0], scene.stamp_s) if len(found) == 1 else leg
        legs.append(leg)
    return replace(state.command, legs=tuple(legs), said="", remarks=()).unrolled(domain)


def _clarified(state: Mission, now_s: float) -> Result:
    domain, scene = state.domain, state.scene
    state = replace(
        state, command=_settled(state), aimed_in=state.aimed_in if state.leg.aim else scene
    )
    leg, look_round = state.leg, state.look_round
    state = replace(
        state, look_round=look_round.with_view(scene) if look_round.is_under_way else LookRound()
    )
    if leg.does(domain) == "picture":
        return after(m.Turn("picture", scene=scene), _next_leg(state, now_s, "I took the picture."))
    if leg.awaited and all(scene.facts.get(name) == State.ABSENT for name in leg.awaited):
        return _next_leg(state, now_s, f"I do not see {facts_in_words(domain, leg.awaited, 'or')}.")
    if leg.is_bare_stop(domain):
        return _next_leg(state, now_s)
    if domain.actions[leg.counts_as(domain)].moves:
        return _plan(state, (), "Planning.", now_s)
    # A standstill leaves a planner nothing to choose.
    state = enter(
        replace(state, plans=state.profile.mission.max_plans),
        Phase.JUDGING,
        "Checking the plan.",
        now_s,
    )
    return state, [m.Judge(state.request, leg, scene, Draft(f"1. {leg.in_words(domain)}", None))]


def _plan(state: Mission, broken: tuple[str, ...], status: str, now_s: float) -> Result:
    state = enter(replace(state, plans=state.plans + 1), Phase.PLANNING, status, now_s)
    return state, [m.MakePlan(state.request, state.leg, state.scene, broken)]


def _judged(state: Mission, judgement: Judgement, now_s: float) -> Result:
    if judgement.approved:
        status = f"Approved: {' '.join(judgement.plan.split())} {judgement.reason}"
        state = enter(replace(state, plan_id=judgement.plan_id), Phase.EXECUTING, status, now_s)
        return state, [m.Follow(state.request, judgement.plan_id)]
    if judgement.is_opposed:
        # A plan that was only held back has not used up a try.
        return _doubted(
            replace(state, plans=state.plans - 1), Doubt("opinion", judgement.reason), now_s
        )
    # The paper's gate checks no rule, so it has none to tell the planner.
    broken = judgement.verdict.violated if state.profile.gate.kind == "verified" else []
    if broken and state.plans < state.profile.mission.max_plans:
        return _plan(state, tuple(broken), f"{judgement.reason} Planning again.", now_s)
    return finish(state, "refused", judgement.reason)


def _next_leg(state: Mission, now_s: float, last_words: str = "") -> Result:
    if state.leg.does(state.domain) == "name_place":
        state = replace(state, told_places=(*state.told_places, state.leg.place))
    rest = replace(state.command, legs=state.command.legs[1:])
    state = replace(
        state, legs_done=(*state.legs_done, state.leg.in_words(state.domain)), misheard=""
    )
    if rest.only_stands(state.domain):
        return finish(replace(state, command=Command(())), "done", last_words or "Done.")
    may_seek_m = state.may_seek_m if state.is_seeking else state.profile.mission.seek_m
    has_moved = state.leg.travels(state.domain) and not state.is_seeking
    is_under_way = state.is_under_way or has_moved
    may_seek_m = may_seek_m if is_under_way else state.may_seek_m
    state = replace(
        state, corrected_mps=0.0, command=rest, questions=0, may_seek_m=may_seek_m, is_seeking=False
    )
    return _begin_leg(replace(state, is_under_way=is_under_way), now_s)
