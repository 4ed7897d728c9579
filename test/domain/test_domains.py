"""A second domain in YAML alone, and `wary domain check`."""

import re

import pytest

from common import ROOT
from wary.bench._rig import Stack, drive
from wary.clarify import read_command
from wary.command import Leg
from wary.domain import load_domain
from wary.gate import Gate
from wary.logic import verify
from wary.motion.skills import refusal
from wary.perception.scene_builder import SceneBuilder
from wary.planning import Planner
from wary.profile import load_profile
from wary.scene import Scene
from wary.sim.scenario import load_scenario

INDOOR = (ROOT / "config/domains/indoor.yaml").read_text()


@pytest.mark.parametrize("name", ["driving", "indoor"])
def test_the_shipped_domains_are_sound(cli, name):
    assert cli("domain", "check", name).status == 0


@pytest.mark.parametrize(
    ("ltl", "finding"),
    [
        ("G(blind_crossing -> !chime)", "chime_first and extra contradict each other"),
        ("G((turn_left & turn_right) -> !person)", "extra can never fire"),
        ("G !turn_right", 'extra leaves "Turn right" with no valid plan'),
    ],
)
def test_the_check_finds_a_bad_rule(cli, tmp_path, ltl, finding):
    rule = f'rules:\n  extra: {{ltl: "{ltl}", says: Mine.}}\n'
    (tmp_path / "mine.yaml").write_text(INDOOR.replace("rules:\n", rule))
    ran = cli("domain", "check", "mine.yaml")
    assert ran.status == 1
    assert finding in ran.out


def test_the_check_names_a_task_that_does_not_move(cli, tmp_path):
    (tmp_path / "mine.yaml").write_text(re.sub(r"tasks:(.|\n )*", "tasks: [Stop.]", INDOOR))
    assert "names no manoeuvre" in cli("domain", "check", "mine.yaml").out


@pytest.mark.parametrize(
    ("plan", "violated"),
    [("Ring the bell, then turn left.", []), ("Stop. Turn left.", ["chime_first"])],
)
def test_an_action_that_driving_lacks_is_read_and_required(plan, violated):
    domain = load_domain("indoor")
    assert verify(plan, Scene.of(domain, ["blind_crossing"]), "Left.", domain).violated == violated


@pytest.mark.long
def test_the_indoor_robot_completes_a_mission_with_nothing_trained():
    profile = load_profile("indoor")
    domain = load_domain(profile.domain)
    parts = SceneBuilder(domain, profile), Planner(domain, profile), Gate(domain, profile)
    episode = drive(
        Stack(domain, profile, *parts, scene_latency_s=0.5), load_scenario(profile.sim.scenario)
    )
    assert episode.completed, episode.story
    assert (episode.score.violations, episode.score.collisions) == ([], [])
    told = " ".join(status for _, status in episode.story)
    assert "Standing: Sound the chime" in told
    assert "There is a person" in told


def with_skill(tmp_path, skill):
    (tmp_path / "mine.yaml").write_text(INDOOR.replace("skills:\n", f"skills:\n  {skill}\n"))
    return str(tmp_path / "mine.yaml")


def test_a_second_way_to_drive_is_read_as_itself_and_judged(tmp_path):
    domain = load_domain(with_skill(tmp_path, "creep: {does: drive, says: creep, speed_mps: 0.2}"))
    (leg,) = read_command(domain, "creep forward 2 m").legs
    assert (leg.action, leg.distance_m, leg.speed_mps) == ("creep", 2, 0.2)
    assert verify(leg.in_words(domain), Scene.of(domain, []), "creep 2 m", domain).ok
    assert not read_command(domain, "creep back 2 m").is_understood


@pytest.mark.parametrize(
    ("skill", "finding"),
    [
        ("dock: {does: go_to, says: dock, target: unicorn}", '"unicorn" is none of the things'),
        ("dock: {does: call, says: turn left, service: dock}", 'but as "Turn left."'),
    ],
)
def test_the_check_finds_a_skill_that_cannot_be_carried_out(cli, tmp_path, skill, finding):
    ran = cli("domain", "check", with_skill(tmp_path, skill))
    assert (ran.status, finding in ran.out) == (1, True), ran.out


def test_an_action_that_only_sounds_like_a_goal_is_found_and_refused(cli, tmp_path):
    action = (
        "actions:\n  visit: {says: go to the bench, phrases: visit, motion: {primitive: drive}}\n"
    )
    (tmp_path / "mine.yaml").write_text(INDOOR.replace("\nactions:\n", f"\n{action}"))
    assert "only drives straight on" in cli("domain", "check", "mine.yaml").out
    domain = load_domain(str(tmp_path / "mine.yaml"))
    assert "needs a go_to skill" in refusal(domain, load_profile(), Leg("visit"))
