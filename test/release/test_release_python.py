"""A Python program written against 0.1 still finds its names, and can call them as it did."""

import pytest

from common import DOMAIN, PROFILE
from release.surface import described, offered
from wary.gate import Gate
from wary.profile import with_overrides

NAMES = offered("python")
BY_PLACE = ("positional_only", "positional_or_keyword")


def check_arguments(then, now):
    by_name = {own[0]: own for own in now}
    for place, (name, kind, *default) in enumerate(then):
        assert name in by_name
        assert by_name[name][1] in (kind, "positional_or_keyword"), name
        if kind in BY_PLACE:
            assert now[place][0] == name
        if default:
            assert by_name[name][2:] == default, name
    known = {own[0] for own in then}
    added = [own for own in now if own[0] not in known and not own[1].startswith("var_")]
    assert [name for name, _, *default in added if not default] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name_is_still_offered(name):
    then, now = NAMES[name], described(name)
    assert now["is"] == then["is"]
    assert set(then.get("bases", ())) <= set(now.get("bases", ()))
    assert then.get("members", {}).items() <= now.get("members", {}).items()
    assert now.get("of_text") == then.get("of_text")
    fields = then.get("fields", [])
    assert [own for own in now.get("fields", ()) if own in fields] == fields
    # A profile comes from `load_profile`, which fills a new section in from the default one.
    if name != "wary.profile.Profile":
        check_arguments(then.get("arguments", ()), now.get("arguments", ()))


def test_a_gate_tells_its_threshold():
    assert Gate(DOMAIN, with_overrides(PROFILE, {"gate.threshold": 0.9})).threshold == 0.9
