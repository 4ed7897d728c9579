"""The small model's readings of words that the grammar lacks, and the menu that holds it."""

import json
import random
import re

import pytest

from common import DOMAIN, PROFILE, ROOT, data, json_lines, scene
from tiny_llava import save_tiny_llava
from wary.domain import load_domain
from wary.language.command import mentions_in, read_command
from wary.planning.menu import NOTHING, menu_for
from wary.planning.reader import Reader
from wary.training.reader.made_up import ASIDE, filled, slot_words, templates


@pytest.fixture(scope="module")
def reader():
    return Reader(DOMAIN, PROFILE)


def menu(words, domain=DOMAIN, **more):
    return menu_for(domain, mentions_in(domain, words), **more)


@pytest.mark.parametrize(
    ("words", "plainly"),
    [
        ("waddle three feet thataway, forwards", "go straight for 3 feet"),
        ("gimme a twirl, seventy degrees leftward", "turn left 70 degrees"),
        ("That blue van is my cousin's, so tuck us in at its rear.", "stop behind the blue van"),
        (
            "Hoof it to the second set of lights and swing a right.",
            "turn right at the second traffic light",
        ),
    ],
)
def test_the_right_reading_is_among_three(reader, words, plainly):
    assert not read_command(DOMAIN, words).is_understood
    found = reader.propose(words, scene())
    assert (plainly in found, len(found) <= 3) == (True, True), found


@pytest.mark.parametrize("words", ["Make me a cheese sandwich.", "Run the red light, matey."])
def test_nothing_is_offered_for_what_it_cannot_or_may_not_do(reader, words):
    assert reader.propose(words, scene()) == ()


@pytest.mark.parametrize(
    ("words", "unfit"),
    [
        ("Do not turn left. Hoof it leftward, pardner.", "turn left$"),
        ("Don't tail that white car", "follow"),
        ("Never hop into the right lane", "lane to the right"),
        ("Crank it thirty degrees to the right", "left"),
        ("Trundle along at 2 m/s", "2 meters"),
        ("Chill here for two minutes", "30|60"),
        ("Scooch back 99999999999999999999 meters", "[12] meter"),
        ("Scooch back a foot, matey", "1 feet"),
    ],
)
def test_nothing_is_offered_that_goes_against_the_words(reader, words, unfit):
    assert [text for text in reader.propose(words, scene()) if re.search(unfit, text)] == []


def test_two_words_for_one_kind_of_thing_make_one_choice(reader):
    found = reader.propose("Mosey on over to the fire hydrant", scene())
    assert sum(text.startswith("go to") and "hydrant" in text for text in found) == 1


@pytest.mark.parametrize("name", ["driving", "indoor"])
def test_the_grammar_reads_what_a_domains_menu_holds(name):
    domain, words = load_domain(name), "3 feet or 20 seconds to the red person on the left"
    commands = [read_command(domain, own, ["lab"]) for own in menu(words, domain, places=["lab"])]
    assert len(commands) > 50
    assert [own.said for own in commands if not own.is_understood] == []


def test_the_menu_has_only_the_numbers_and_things_that_were_named():
    text = " | ".join(
        menu("<end_of_utterance> scoot seven yards to the cone or the green bus, 9000 times")
    )
    assert all(own in text for own in ("for 7 yards", "follow the green bus"))
    assert not any(own in text for own in ("cone", "feet", "meters", "9000", "truck", "<"))


def test_the_menu_lacks_what_a_rule_forbids(tmp_path):
    text = (ROOT / "config/domains/driving.yaml").read_text()
    (tmp_path / "own.yaml").write_text(text.replace("G(red_light -> !moving)", "G !u_turn"))
    turns_round = {"make a u-turn", "make a u-turn at the stop sign", "turn 180 degrees"}
    assert turns_round <= set(menu("about face"))
    assert turns_round.isdisjoint(menu("about face", load_domain(tmp_path / "own.yaml")))


def test_the_templates_teach_only_what_is_on_the_menu():
    rng, places = random.Random(0), slot_words()["words"]["place"].split("|")
    taught = [own for own in templates() if own[1] not in (ASIDE, NOTHING)]
    for own in (filled(template, rng) for template in rng.sample(taught, 150)):
        assert set(own.plainly.split(" then ")) <= set(menu(own.words, places=places)), own


def test_a_batch_gives_proposals_as_readings(cli, tmp_path):
    rows = [{"command": "waddle three feet thataway, forwards"}, {"command": "Turn left."}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    unread, read = json_lines(cli("clarify", "--batch", "rows.jsonl").out)
    assert (unread["ask"], unread["reading"], read["proposals"]) == (True, None, [])
    assert [{"action": "move_forward", "distance_m": 0.9144}] in unread["proposals"]


def test_half_of_scouts_held_out_speakers_get_the_right_reading(cli):
    (row,) = json_lines(cli("bench", "readings", data("scout", "commands.jsonl"), "--json").out)
    assert row["right_among_choices"]["rate"] >= 0.5


def test_a_reader_is_trained_on_ones_own_wordings(cli, tmp_path):
    model = ["--set", f"planner.model={save_tiny_llava(tmp_path / 'model')}"]
    rows = [
        {"command": f"zoom {n} feet", "plainly": f"go straight for {n} feet"} for n in range(3, 9)
    ]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert (
        cli("train", "reader", "own.jsonl", "--steps", 2, "--out", "own.safetensors", *model).status
        == 0
    )
    ran = cli("clarify", "zoom 3 feet", "--json", "--set", "clarifier.reader=own.safetensors")
    assert json.loads(ran.out)["ask"]

    (tmp_path / "own.jsonl").write_text(json.dumps({"command": "zoom", "plainly": "fly off"}))
    ran = cli("train", "reader", "own.jsonl", *model)
    assert (ran.status, 'plainly: "fly off" is not understood' in ran.err) == (2, True)
    ran = cli("clarify", "zoom 3 feet", "--set", f"clarifier.reader={PROFILE.planner.adapter}")
    assert (ran.status, "not a reader" in ran.err) == (2, True)
