"""Domains and profiles: what is read, and what a wrong file is told."""

import re

import pytest
import yaml

from common import DOMAIN, PROFILE, ROOT
from wary.domain import load_domain
from wary.errors import BadInputError
from wary.nodes.parameters import profile_from
from wary.profile import load_profile

DRIVING = (ROOT / "config/domains/driving.yaml").read_text()


def saved(tmp_path, text, name="mine.yaml", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


def complaint(load, path):
    with pytest.raises(BadInputError) as caught:
        load(path)
    assert path.name in str(caught.value)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("G(red_light -> !moving)", "G(red_lihgt -> !moving)", "did you mean 'red_light'"),
        ("G(red_light -> !moving)", "G(red_light -> ", "is not LTL"),
        ("\nrules:", "\nrulez:", "unknown key 'rulez'; did you mean 'rules'"),
        ("classes: [stop_sign]", "classes: [yield_sign]", "unknown class 'yield_sign'"),
        ("binds: in_path", "binds: nearby", "facts.pedestrian.binds"),
        ("height_m: 1.7", "height_m: tall", "facts.pedestrian.height_m"),
        ("  clear_road:", "  stop_sign:", "'stop_sign' stands twice"),
        ("format: 1", "format: 99", "upgrade wary"),
        ("format: 1", "Format: 99", "upgrade wary"),
        ("G(red_light -> !moving)", "! F(red_light & moving)", "starts with ! needs quotes"),
        ("G(red_light -> !moving)", "!moving W !red_light", "starts with ! needs quotes"),
        ("name: driving", "name: 4x4", "'4x4' is no name"),
        ("name: driving", "name: [driving", "not valid YAML"),
        ("How many {things}?", "How many {things.__class__}?", "questions.number"),
    ],
)
def test_a_wrong_domain_is_told_the_cause(tmp_path, old, new, cause):
    assert cause in complaint(load_domain, saved(tmp_path, DRIVING.replace(old, new, 1)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_domain_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = f"# Stra\u00dfe\n\n{DRIVING}".replace("\n", "\r\n")
    assert load_domain(saved(tmp_path, text, encoding=encoding)) == DOMAIN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("- a list", "expected keys with values"),
        ("gate: {treshold: 0.9}", "did you mean 'threshold'"),
        ("gate: {threshold: 1.5}", "gate.threshold"),
        ("executor: {max_speed_mps: .nan}", "executor.max_speed_mps"),
        ("planner: {decoding: lucky}", "planner.decoding"),
        ("extends: mine.yaml", "extends itself"),
        ("extend: robot", "did you mean 'extends'"),
        ("gate.threshold: 0.9", "write `gate: {threshold: ...}`"),
        ("gate: {threshold: 0.9}\nGate: {checker: spot}", "'Gate' stands twice"),
        ("topics: {image: front-camera/image}", "topics.image: 'front-camera/image' is no ROS"),
        ("network: {namespace: caf\u00e9}", "is no ROS name"),
    ],
)
def test_a_wrong_profile_is_told_the_cause(tmp_path, text, cause):
    assert cause in complaint(load_profile, saved(tmp_path, text))


def test_a_profile_as_people_write_it(tmp_path):
    text = "Gate:\n  Threshold: '0.9'\n  checker: NuSMV\ncamera: {loop: on, rate-hz: 1e-2}\nbase:\n"
    profile = load_profile(saved(tmp_path, text))
    assert (profile.gate.threshold, profile.gate.checker) == (0.9, "nusmv")
    assert (profile.camera.loop, profile.camera.rate_hz) == (True, 0.01)
    assert profile.base == PROFILE.base


def test_names_and_lists_of_choices_ignore_case(tmp_path):
    text = DRIVING.replace("name: driving", "name: Driving").replace("[stop_sign]", "[Stop_Sign]")
    assert load_domain(saved(tmp_path, text)) == DOMAIN
    looks = load_profile("default", {"looks.ways": ["Zoom", " pan"]}).looks
    assert looks.ways == ("zoom", "pan")


def test_a_parameter_file_gives_each_robot_its_own(tmp_path):
    text = "".join(
        f"/{robot}/executor: {{ros__parameters: {{executor.max_speed_mps: {speed}}}}}\n"
        for robot, speed in (("one", 0.2), ("two", 1.0))
    )
    file = ["--params-file", str(saved(tmp_path, text))]
    for where in (["-r", "__ns:=/one"], ["-p", "network.namespace:=one"]):
        assert profile_from("executor", [*file, *where]).executor.max_speed_mps == 0.2
    with pytest.raises(BadInputError, match="it has executor in /one"):
        profile_from("executor", file)
    saved(tmp_path, text.replace("ros__", "ros_"))
    with pytest.raises(BadInputError, match="not under a node's ros__parameters"):
        profile_from("executor", file)


def test_a_profiles_paths_count_from_its_own_folder(tmp_path):
    saved(tmp_path, DRIVING, "street.yaml")
    profile = load_profile(saved(tmp_path, "domain: street.yaml\nperception: {head: own.head}"))
    assert profile.domain == str(tmp_path / "street.yaml")
    assert profile.perception.head == str(tmp_path / "own.head")
    assert profile.perception.calibration == PROFILE.perception.calibration


def test_an_unknown_name_lists_what_is_shipped():
    with pytest.raises(BadInputError, match="did you mean 'replay'"):
        load_profile("repaly")


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/profiles/*.yaml")), ids=lambda p: p.stem)
def test_shipped_profiles_load_and_only_real_platforms_open_discovery(path):
    profile = load_profile(path.stem)
    assert load_domain(profile.domain).facts
    platforms = {"carla", "jackal", "robot", "jetson", "nav2", "turtlebot4"}
    assert (profile.network.discovery == "subnet") == (path.stem in platforms)
    assert yaml.safe_load(path.read_text())["format"] == 1


def test_the_library_knows_no_traffic_word():
    words = re.compile(r"\btraffic|pedestrian|stop.sign|(red|green|yellow).light|\bcars?\b", re.I)
    # The simulators stage a street, and are to the library what the world is.
    staging = {*ROOT.glob("src/wary/sim/**/*.py"), *ROOT.glob("src/wary/nodes/carla/*.py")}
    sources = sorted({*ROOT.glob("src/wary/**/*.py")} - staging)
    assert len(sources) > 50
    assert [(p.name, found[0]) for p in sources if (found := words.search(p.read_text()))] == []


def test_a_profile_copied_from_a_web_page(tmp_path):
    text = "gate:\n\u00a0\u00a0threshold:\u00a00.9\n"
    assert load_profile(saved(tmp_path, text)).gate.threshold == 0.9
