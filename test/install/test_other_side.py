"""What ROS, a Jetson and the bridge ask of an installation."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import rclpy.utilities
import tomllib
import torch
import yaml
from packaging.requirements import Requirement

from common import PROFILE, ROOT
from wary.nodes.network import configure_dds
from wary.planning import local
from wary.support.files import read_json

# The system's own, as apt's ros2 uses it. With -I it has none of wary's libraries.
SYSTEM_PYTHON = Path("/usr/bin/python3")
LAUNCH = """
import importlib.util, json, runpy, sys, types
standin = types.SimpleNamespace(
    LaunchDescription=list,
    DeclareLaunchArgument=lambda name, default_value, **_: (name, default_value),
    OpaqueFunction=lambda function, args: lambda given: function(given, *args),
    LaunchConfiguration=lambda name: types.SimpleNamespace(perform=lambda given: given[name]),
    ExecuteProcess=lambda cmd, **_: cmd,
)
sys.modules.update(dict.fromkeys(["launch", "launch.actions", "launch.substitutions"], standin))
assert not importlib.util.find_spec("wary") and not importlib.util.find_spec("pydantic")
*declared, start = runpy.run_path(sys.argv[1])["generate_launch_description"]()
print(json.dumps(start(dict(declared) | json.loads(sys.argv[2]))))
"""


def launched(name, env=None, **given):
    """ROS's launch system is not in the embedded environment, so a stand-in takes its place."""
    file = ROOT / "launch" / f"{name}.launch.py"
    command = [sys.executable, "-I", "-S", "-c", LAUNCH, file, json.dumps(given)]
    return subprocess.run(command, capture_output=True, text=True, env=env)


@pytest.mark.parametrize("name", ["wary", "robot", "carla"])
def test_a_launch_file_loads_under_a_python_that_has_only_ros(name):
    ran = launched(name, **{"profile": "nav2", "namespace": "r1", "rviz": "true"})
    *nodes, rviz = json.loads(ran.stdout or ran.stderr)
    assert (Path(sys.executable).parent, "executor") in [
        (Path(own[0]).parent, own[4]) for own in nodes
    ]
    assert {"rviz2", "map", "/tf:=tf", "__ns:=/r1" if name != "carla" else "__ns:=/"} <= set(rviz)


def test_a_launch_says_why_it_cannot_start():
    assert "wary: nowhere" in launched("robot", profile="nowhere").stderr
    assert "no `wary` on the PATH" in launched("robot", env={"PATH": "/nowhere"}).stderr


def test_the_layouts_show_the_same_topics_under_the_robots_namespace(cli):
    layout = json.loads(cli("layout", "nav2", "--set", "network.namespace=r1").out)["configById"]
    rviz = yaml.safe_load((ROOT / "config/wary.rviz").read_text())["Visualization Manager"]
    shown = {own["Topic"]["Value"] for own in rviz["Displays"] if "Topic" in own}
    theirs = {*layout["3D!world"]["topics"], layout["Image!camera"]["imageMode"]["imageTopic"]}
    assert theirs == {f"/r1/{own}" for own in shown - {"odom"}}
    assert {"wary/world/route", "wary/world/things"} < shown


def test_the_outside_types_have_the_hashes_of_the_real_ones():
    """The hashes are of the upstream definitions, Nav2's at Jazzy."""
    share = Path(os.environ["AMENT_PREFIX_PATH"].split(":")[0], "share")
    wanted = read_json(Path(__file__).with_name("type_hashes.json"))
    files = (ROOT / "tools/interfaces").glob("*/*/*")
    names = {str(own.relative_to(own.parents[2]).with_suffix("")) for own in files}
    built = {name: read_json(share / f"{name}.json")["type_hashes"][0] for name in names}
    assert {name: own["hash_string"] for name, own in built.items()} == wanted


def test_the_bridge_starts_once_carla_listens():
    services = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
    assert services["bridge"]["depends_on"] == {"carla": {"condition": "service_healthy"}}
    assert "UDPv4" in services["bridge"]["environment"]["FASTDDS_BUILTIN_TRANSPORTS"]
    assert "/2000" in services["carla"]["healthcheck"]["test"][-1]


def test_spot_loads_under_the_systems_python_after_its_older_cpp_library(tmp_path):
    version = "import sys; print(sys.version_info[:2])"
    theirs = SYSTEM_PYTHON.exists() and subprocess.check_output(
        [SYSTEM_PYTHON, "-I", "-c", version]
    )
    if theirs != f"{sys.version_info[:2]}\n".encode():
        pytest.skip("needs a system Python of the environment's version")
    subprocess.run([ROOT / "docker/link-spot.sh", sys.prefix, tmp_path], check=True)
    # As rclpy does, it loads the C++ library by its name before Spot is imported.
    code = f"import site, ctypes; site.addsitedir('{tmp_path}'); ctypes.CDLL('libstdc++.so.6')"
    code += "; import spot; print(spot.formula('G a'))"
    ran = subprocess.run([SYSTEM_PYTHON, "-I", "-c", code], capture_output=True, text=True, env={})
    assert ran.stdout == "Ga\n", ran.stderr


def test_jetpack_6_keeps_numpy_1():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    jetson = {"platform_machine": "aarch64", "python_version": "3.10"}
    numpy = [own for own in map(Requirement, listed) if own.name == "numpy"]
    there = [own.specifier for own in numpy if not own.marker or own.marker.evaluate(jetson)]
    assert [all(v in own for own in there) for v in ("1.26.4", "2.2.0")] == [True, False]


def test_records_can_be_played_on_humble():
    assert "<exec_depend>rosbag2_storage_mcap<" in (ROOT / "package.xml").read_text()


def test_fields_are_checked_as_on_humble():
    from geometry_msgs.msg import Vector3

    with pytest.raises(AssertionError):
        Vector3(x=1)


def test_a_driver_that_is_too_old_for_torch_leaves_the_planner_to_openvino(
    monkeypatch, tmp_path, caplog
):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/libtorch_cuda.so").touch()
    spec = SimpleNamespace(origin=tmp_path / "__init__.py")
    monkeypatch.setattr(
        local, "importlib", SimpleNamespace(util=SimpleNamespace(find_spec=lambda _: spec))
    )
    monkeypatch.setattr(local.ctypes.util, "find_library", lambda _: "libcuda.so.1")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(local, "_has_gpu", local._has_gpu.__wrapped__)
    assert (local.suits_openvino(PROFILE.planner), "driver 580" in caplog.text) == (True, True)


def test_cyclone_has_room_for_more_processes_and_a_discovery_server_shows_all(monkeypatch):
    """No DDS is started, so nothing is sent to that address."""
    theirs = {"CYCLONEDDS_URI": "theirs.xml", "ROS_DISCOVERY_SERVER": "127.0.0.1:11811"}
    monkeypatch.setattr(os, "environ", theirs | {"ROS_SUPER_CLIENT": "False"})
    monkeypatch.setattr(
        rclpy.utilities, "get_rmw_implementation_identifier", lambda: "rmw_cyclonedds_cpp"
    )
    for _ in range(2):
        configure_dds(PROFILE.network.model_copy(update={"discovery": "subnet"}))
    ours, last = os.environ["CYCLONEDDS_URI"].split(",")
    assert ("<MaxAutoParticipantIndex>99" in ours, last) == (True, "theirs.xml")
    assert os.environ["ROS_SUPER_CLIENT"] == "True"
