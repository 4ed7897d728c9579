"""No Docker engine is needed: the files are linted, and their scripts are run."""

import json
import os
import subprocess
import sys

import pytest

from common import ROOT

DOCKER = ROOT / "docker"


def run(*command, **options):
    ran = subprocess.run(command, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.mark.parametrize("kind", ["cpu", "cuda", "jetson"])
def test_a_dockerfile_is_clean(kind):
    assert run("hadolint", DOCKER / f"Dockerfile.{kind}") == ""


def test_the_compose_file_shares_what_shared_memory_needs():
    compose = [ROOT / ".pixi/envs/server/bin/docker-compose", "-f", DOCKER / "compose.yaml"]
    services = json.loads(run(*compose, "config", "--format", "json"))["services"]
    shared = {
        (own["network_mode"], own["ipc"], own["user"])
        for name, own in services.items()
        if name != "carla"
    }
    assert shared == {("host", "host", "root")}
    assert os.path.exists(services["vehicle"]["volumes"][0]["source"])


def test_the_entrypoint_sources_the_workspaces_that_are_there(tmp_path):
    (tmp_path / "local_setup.bash").write_text("export SOURCED=yes")
    env = os.environ | {"WARY_WORKSPACES": f"{tmp_path}/missing:{tmp_path}"}
    assert run(DOCKER / "entrypoint.sh", "printenv", "SOURCED", env=env) == "yes\n"


def test_the_install_script_holds_on_to_the_images_torch(tmp_path):
    """pip and colcon are stand-ins for the base image's."""
    for name, script in {
        "python3": '[ $3 = list ] && printf "torch==2.6.0a0\\nsix==1" || { cat $6; echo "$7"; }',
        "colcon": 'echo "$@"',
    }.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    kept, installed, built = run(DOCKER / "install.sh", "/ws", "4bit", env=env).splitlines()
    assert (kept, installed) == ("torch==2.6.0a0", f"{ROOT}[4bit]")
    assert built.endswith("--install-base /ws/install")


def test_spot_can_be_borrowed_from_a_conda_environment(tmp_path):
    run(DOCKER / "link-spot.sh", sys.prefix, tmp_path)
    code = "import spot, buddy; print(spot.formula('G a'))"
    assert run(sys.executable, "-S", "-c", code, env={"PYTHONPATH": str(tmp_path)}) == "Ga\n"
