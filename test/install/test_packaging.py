"""Installed outside the checkout, wary finds its files and needs no ROS."""

import importlib
import os
import re
import shutil
import stat
import subprocess
import sys
import zipfile

from PIL import Image

from common import PROFILE, ROOT, json_lines, tiles, wary
from wary.nodes import processes_of
from wary.nodes.parameters import profile_from

WITHOUT_ROS = "import sys\nsys.modules.update(rclpy=None, wary_ros=None)\n"


def test_a_wheel_plans_with_no_ros_and_no_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    (site / "sitecustomize.py").write_text(WITHOUT_ROS)
    Image.fromarray(tiles()).save(tmp_path / "frame.png")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}

    ran = wary("plan", "frame.png", "--command", "Take the turn.", "--json", **options)
    assert json_lines(ran.stdout)[0]["outcome"] == "ask", ran.stderr
    assert "this needs ROS 2" in wary("arm", **options).stderr
    (site / "wary/_shipped/calibration/general_perception.json").unlink()
    assert "_shipped" in wary("plan", "frame.png", "--command", "Go.", **options).stderr


def test_each_node_is_a_process_that_gets_the_overrides():
    overrides = {"gate.threshold": 0.9, "camera.source": "my frames: 1"}
    processes = processes_of("replay", overrides)
    assert tuple(process.name for process in processes) == PROFILE.nodes
    profile = profile_from("gate", processes[0].command)
    assert (profile.gate.threshold, profile.camera.source) == (0.9, "my frames: 1")
    assert profile.base.start == "armed"


def test_what_has_to_be_quick_imports_no_torch():
    folders = ("domain", "conformal", "language", "logic", "world", "motion", "mission", "cli")
    files = [file for name in folders for file in ROOT.glob(f"src/wary/{name}/*.py")]
    modules = [f"{f.parent.name}.{f.stem}" for f in files if f.stem != "_nusmv_worker"]
    modules += [file.stem for file in ROOT.glob("src/wary/[!_]*.py")]
    modules += ["nodes._base", "nodes._executor"]
    code = f"import sys, wary.{', wary.'.join(modules)}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_architecture_page_and_the_tests_have_the_sources_folders():
    folders = {file.parent.name for file in ROOT.glob("src/wary/*/__init__.py")}
    rows = re.findall(r"(?m)^\|.*", (ROOT / "docs/architecture.md").read_text())
    assert set(re.findall(r"`(\w+)/`", " ".join(rows))) == folders
    tested = {file.parent.name for file in ROOT.glob("test/**/test_*.py")}
    assert tested - folders == {"install", "release"}


def test_a_failed_download_is_named_and_the_next_run_resumes(tmp_path):
    """The installer is a stand-in for a failing server."""
    for name in ("run", "pixi.toml", "CMakeLists.txt", "package.xml"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "src/wary_ros", tmp_path / "src/wary_ros")
    shutil.copytree(ROOT / "tools/interfaces", tmp_path / "tools/interfaces")
    (tmp_path / "tools/get_pixi.py").write_text("print('fetched pixi')")
    installer = tmp_path / ".pixi-bootstrap/bin/pixi"
    installer.parent.mkdir(parents=True)

    def run_with(script):
        installer.write_text(f"#!/bin/sh\n{script}\n")
        installer.chmod(stat.S_IRWXU)
        return subprocess.run(
            ["./run", "exec", "true"], cwd=tmp_path, capture_output=True, text=True
        )

    failed = run_with("echo connection reset; exit 1")
    assert failed.returncode == 1
    assert "connection reset" in failed.stderr
    assert "other packages (4 GB) failed" in failed.stderr
    resumed = run_with(
        "mkdir -p .pixi/envs/default/bin .pixi/ros/install\n"
        "cp /bin/true .pixi/envs/default/bin/python"
    )
    assert (resumed.returncode, "fetched pixi" in resumed.stderr) == (0, False)
    again = run_with("exit 1")
    assert (again.returncode, again.stderr) == (0, "")


def test_the_manual_lists_exactly_the_public_names():
    rows = re.findall(r"(?m)^\| `(wary\.\w+)` (.*)", (ROOT / "docs/python.md").read_text())
    listed = {module: set(re.findall(r"`(\w+)[(`]", cells)) for module, cells in rows}
    files = [*ROOT.glob("src/wary/[!_]*.py"), *ROOT.glob("src/wary/*/__init__.py")]
    names = (f"wary.{f.parent.name if f.stem == '__init__' else f.stem}" for f in files)
    public = {name: getattr(importlib.import_module(name), "__all__", ()) for name in names}
    assert listed == {module: set(own) for module, own in public.items() if own}
