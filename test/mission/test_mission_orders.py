"""No order of events has the mission start a plan that was not approved for a look of its own."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from common import DOMAIN, PROFILE, judgement, scene
from wary.judgement import Draft
from wary.mission import messages as m
from wary.mission.machine import step
from wary.mission.state import Mission

GOOD, BAD = (judgement("Go straight.", seen) for seen in (scene(), scene("red_light")))
REPLIES = {
    m.Observe: lambda n, _: m.Replied(n, scene(stamp_s=n)),
    m.Clarify: lambda n, _: m.Replied(n, None),
    m.MakePlan: lambda n, _: m.Replied(n, Draft("Go straight.", None)),
    m.Judge: lambda n, well: m.Replied(n, replace(GOOD if well else BAD, plan_id=str(n))),
    m.Follow: lambda n, well: m.Replied(n, ("done" if well else "blocked", "")),
}
OTHERS = [m.Commanded("Go straight, then go straight."), m.Commanded("Stop."), m.Cancelled("")]
OTHERS += [m.Cancelled("", "blocked"), m.Tick(), m.Answered("yes"), m.Located(3.0)]
# A reply to the request so many before the latest, and whether it is good news.
EVENTS = st.sampled_from(OTHERS) | st.tuples(st.sampled_from([0] * 6 + [1, 2, 5]), st.booleans())


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(EVENTS, st.integers(1, 5)), max_size=25))
def test_only_an_approved_plan_for_a_fresh_look_is_followed(events):
    state, requests = step(Mission(DOMAIN, PROFILE), OTHERS[0], 0.0)
    requests = [effect for effect in requests if type(effect) in REPLIES]
    since = requests[-1].request  # Looks from before this request are spent.
    for now_s, drawn in enumerate(drawn for drawn, times in events for _ in range(times)):
        event = drawn
        if isinstance(drawn, tuple):
            asked = requests[max(len(requests) - 1 - drawn[0], 0)]
            event = REPLIES[type(asked)](asked.request, drawn[1])
        state, effects = step(state, event, now_s)
        for effect in effects:
            if isinstance(effect, m.Follow):
                judged = requests[-1]
                assert (event.answer.approved, effect.plan_id) == (True, str(judged.request))
                assert judged.scene.stamp_s >= since
            if isinstance(effect, m.Follow | m.Abandon):
                since = state.request
        requests += [effect for effect in effects if type(effect) in REPLIES]
