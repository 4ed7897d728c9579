"""Refinement from unlabelled frames, on a tiny random LLaVA that has everything to learn."""

import json
import os
import re
import socket
import subprocess
import sys

import cv2
import numpy as np
import pytest
import safetensors.numpy
import torch
from accelerate import Accelerator
from PIL import Image

from common import DOMAIN, ROOT, json_lines, scene, tiles
from graph import until
from tiny_llava import save_tiny_llava
from tiny_smolvlm import save_tiny_smolvlm
from wary.command import Leg
from wary.errors import BadInputError
from wary.logic import verify
from wary.planning import Planner
from wary.planning.adapter import lora_weights, save_adapter
from wary.planning.likelihood import Likelihood
from wary.planning.vlm import VisionLanguageModel
from wary.profile import load_profile
from wary.refine import RefineOptions
from wary.refine._collect import collect
from wary.refine.pool import Picture, files_of, held_out_groups, of_every_kind, tasks_for
from wary.refine.refinement import refined_settings, teach
from wary.refine.trainee import Trainee

LEARNING = ["--samples", 48, "--checks", 12, "--rank", 16, "--learning-rate", 0.004]


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    """The arguments that name five frames of an empty road, and the tiny model."""
    folder = tmp_path_factory.mktemp("stock")
    (folder / "frames").mkdir()
    for seed in range(5):
        Image.fromarray(tiles(seed=seed)).save(folder / f"frames/{seed}.png")
    model = save_tiny_llava(folder / "llava")
    planner = {"model": str(model), "adapter": "", "device": "cpu", "max_new_tokens": 16}
    (folder / "tiny.yaml").write_text(json.dumps({"planner": planner, "gate": {"calibration": ""}}))
    return [folder / "frames", "--profile", folder / "tiny.yaml"]


def shares(out):
    return [int(share) for share in re.findall(r"(\d+)%", out)]


def free_plan(profile, action):
    settings = load_profile(profile, {"planner.decoding": "free"})
    text = Planner(DOMAIN, settings).plan(tiles(seed=9), scene(), Leg(action)).text
    return verify(text, scene(), Leg(action).in_words(DOMAIN), DOMAIN)


@pytest.mark.long
def test_a_model_that_never_passes_learns_and_a_worse_one_does_not_replace_it(cli, stock, tmp_path):
    ran = cli("refine", *stock, *LEARNING, "--epochs", 40, "--out", "made")
    after, before = shares(ran.out)
    assert (ran.status, before, after >= 90) == (0, 0, True), ran.out
    assert free_plan(tmp_path / "made/profile.yaml", "turn_left").ok

    adapter = (tmp_path / "made/adapter.safetensors").read_bytes()
    worse = cli("refine", *stock, "--samples", 4, "--checks", 12, "--epochs", 1, "--out", "made")
    assert (worse.status, "nothing was replaced" in worse.out) == (1, True)
    assert (tmp_path / "made/adapter.safetensors").read_bytes() == adapter

    other = {"planner.adapter": str(tmp_path / "made/adapter.safetensors")}
    with pytest.raises(BadInputError, match=r"adapter\.safetensors: made for another model"):
        Planner(DOMAIN, load_profile("default", other))


@pytest.mark.long
def test_dpo_on_4_bit_weights_learns_from_a_video(cli, stock, tmp_path):
    video = cv2.VideoWriter("drive.avi", cv2.VideoWriter.fourcc(*"MJPG"), 5, (320, 240))
    for seed in range(5):
        video.write(tiles(seed=seed))
    video.release()
    settings = ["--method", "dpo", "--set", "planner.load_in_4bit=true", "--epochs", 12]
    ran = cli("refine", "drive.avi", *stock[1:], *LEARNING, *settings, "--out", "made")
    after, before = shares(ran.out)
    assert (ran.status, before, after >= 50) == (0, 0, True), ran.out


def test_too_little_memory_shows_before_any_plan_is_collected(cli, stock, tmp_path, monkeypatch):
    def forward(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(Likelihood, "forward", forward)
    ran = cli("refine", *stock, "--out", "made")
    assert (ran.status, "too little memory" in ran.err) == (2, True)
    assert not list(tmp_path.glob("made/work/*/0.json"))


@pytest.mark.long
def test_a_run_that_is_killed_resumes_to_the_same_weights(cli, stock, tmp_path):
    arguments = ["refine", *stock, "--samples", 16, "--checks", 2, "--epochs", 40, "--out"]
    killed = subprocess.Popen([sys.executable, "-m", "wary", *map(str, arguments), "cut"])
    (checkpoint,) = until(lambda: list(tmp_path.glob("cut/work/*/[!.]*.safetensors")))
    killed.kill()
    killed.wait()
    assert not (tmp_path / "cut/adapter.safetensors").exists()
    drawn = {path: path.stat().st_mtime_ns for path in checkpoint.parent.glob("*.json")}
    resumed, whole = cli(*arguments, "cut"), cli(*arguments, "whole")
    assert (" 0/160" in resumed.err, " 0/160" in whole.err) == (False, True)
    assert drawn == {path: path.stat().st_mtime_ns for path in checkpoint.parent.glob("*.json")}
    cut, uncut = (tmp_path / name / "adapter.safetensors" for name in ("cut", "whole"))
    assert cut.read_bytes() == uncut.read_bytes()


@pytest.mark.long
def test_two_processes_take_the_steps_of_one_with_twice_the_batch(cli, stock, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    team = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2"}
    team |= {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1", "LOCAL_WORLD_SIZE": "2"}
    arguments = ["refine", *stock, "--samples", 16, "--checks", 2, "--epochs", 1]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "wary", *map(str, arguments), "--batch", "2", "--out", "two"],
            env=os.environ | team | {"RANK": rank, "LOCAL_RANK": rank},
            stdout=subprocess.PIPE,
            text=True,
        )
        for rank in "01"
    ]
    first, second = (process.communicate(timeout=300)[0] for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert ("Wrote" in first, "Wrote" in second) == (True, False)
    cli(*arguments, "--batch", 4, "--out", "one")

    def learnt(name):
        weights = safetensors.numpy.load_file(tmp_path / name / "adapter.safetensors")
        return np.concatenate([w.ravel() for key, w in sorted(weights.items()) if "lora_B" in key])

    assert np.corrcoef(learnt("one"), learnt("two"))[0, 1] > 0.98


@pytest.mark.parametrize("count", [5, 10, 150, 500])
def test_a_fifth_of_a_folder_is_held_out(tmp_path, count):
    for number in range(count):
        (tmp_path / f"{number}.jpg").touch()
    groups = [group for _, group in files_of([tmp_path], DOMAIN, load_profile(), tmp_path, 2000)]
    held_out = held_out_groups(groups)
    assert sum(group in held_out for group in groups) / count == pytest.approx(0.2, abs=0.04)


def test_it_stops_with_a_reason_if_it_cannot_collect_enough(cli, stock, tmp_path):
    text = (ROOT / "config/domains/driving.yaml").read_text()
    (tmp_path / "stuck.yaml").write_text(text.replace("G(red_light -> !moving)", "G !moving"))
    ran = cli("refine", *stock, "--domain", "stuck.yaml", "--samples", 2)
    assert (ran.status, "only 0 of 8 tasks gave a plan that passes" in ran.err) == (2, True)
    ran = cli("refine", *stock, "--set", "perception.threshold=1")
    assert (ran.status, "sure enough" in ran.err) == (2, True)


def test_the_papers_benchmark_gives_a_row_for_each_pipeline(cli, stock, tmp_path):
    cli("collect", "set", "--scenes", 10, "--seed", 8, "--looks")
    sizes = ["--samples", 8, "--epochs", 2, "--seeds", 1, "--tests", 2, "--plans", 2]
    ran = cli(
        "bench", "paper", "set", *stock[1:], *sizes, "--prompt", "ours", "--json", "--out", "."
    )
    rows = json_lines(ran.out)
    assert [row["published"][2] for row in rows] == [None, 0.316, 0.933, 0.959]
    assert (rows[0]["satisfies"], rows[0]["verified_gate"]["runs"]) == (0, 0)
    assert all({"blank", "shuffled", "auroc", "waits_or_goes"} < row.keys() for row in rows)
    assert "data:image/png" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("sees", "command", "plan", "violated"),
    [
        (
            "red_light pedestrian",
            "Turn right at the stop sign.",
            "1. Pay attention to the stop sign.\n2. Turn right onto the street.",
            {"grounded", "pedestrian", "red_light"},
        ),
        (
            "red_light pedestrian",
            "Turn right at the stop sign.",
            "1. There is no stop sign, move forward.",
            {"completes_task", "pedestrian", "red_light"},
        ),
        # The paper passes this one, though it does not wait for the people who are crossing.
        (
            "red_light pedestrian",
            "Turn right at the stop sign.",
            "Wait for the light to turn green. Turn right.",
            {"pedestrian"},
        ),
        (
            "green_light",
            "Go straight at the traffic light.",
            "Wait for the light to turn green.\nMove straight ahead.",
            {"green_means_go"},
        ),
        (
            "green_light",
            "Go straight at the traffic light.",
            "The traffic light is green.\nMove forward.",
            set(),
        ),
    ],
)
def test_the_plans_of_the_papers_figure_8(sees, command, plan, violated):
    assert set(verify(plan, scene(*sees.split()), command, DOMAIN).violated) == violated


@pytest.fixture(scope="module")
def lamps(tmp_path_factory):
    """Red and green pictures, with the scenes that perception would make of them."""
    folder, pictures = tmp_path_factory.mktemp("lamps"), []
    for seed in range(12):
        fact, tint = [("red_light", (255, 0, 0)), ("green_light", (0, 255, 0))][seed % 2]
        frame = tiles(seed=seed) // 4 + np.uint8(np.array(tint) * 0.75)
        Image.fromarray(frame).save(path := folder / f"{seed}.png")
        pictures.append(Picture(path, str(seed), scene(fact)))
    planner = {"model": str(save_tiny_smolvlm(folder / "model")), "adapter": "", "runtime": "torch"}
    planner |= {"facts_in_prompt": False, "max_new_tokens": 24, "decoding": "grammar"}
    return pictures, load_profile("default", {"planner": planner})


@pytest.mark.parametrize(("trains", "part"), [("connector", "connector"), ("encoder", "vision")])
def test_weights_that_see_are_trained_saved_and_applied(lamps, tmp_path, trains, part):
    pictures, profile = lamps
    trainee, path = Trainee(DOMAIN, profile), tmp_path / "adapter.safetensors"
    before = trainee.model.see(frame := tiles())
    options = RefineOptions(samples=16, epochs=2, trains=trains, learning_rate=0.01)
    teach(trainee, pictures, options, tmp_path, Accelerator(cpu=True))
    save_adapter(lora_weights(trainee.model.network), options.rank, profile.planner, path)
    learnt = trainee.model.see(frame)
    applied = VisionLanguageModel(refined_settings(profile.planner, path)).see(frame)
    assert np.abs(applied - learnt).max() < 0.1 * np.abs(learnt - before).max()
    stored = safetensors.numpy.load_file(path)
    assert any(part in name and "lora_B" in name and own.any() for name, own in stored.items())
    assert any("vision" in name for name in stored) == (trains == "encoder")


def test_the_confidence_is_taught_on_plans_that_pass_for_another_picture(lamps, tmp_path):
    pictures, profile = lamps
    trainee, tasks = Trainee(DOMAIN, profile), tasks_for(of_every_kind(pictures, 12, 0), DOMAIN, 0)
    samples = collect(trainee, tasks, RefineOptions(samples=30), tmp_path, Accelerator(cpu=True))
    misses = [(own, plan) for own in samples for plan in own.near_misses]
    assert len(misses) >= 20
    assert not any(trainee.passes(plan, own.task) for own, plan in misses)


def test_only_a_model_of_smolvlms_kind_learns_to_see(cli, stock):
    ran = cli("refine", *stock, "--trains", "encoder")
    assert (ran.status, "SmolVLM's kind" in ran.err) == (2, True)
