"""Checks of this computer: models, memory, the server, and how fast perception runs."""

import itertools
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil

from wary.command import Leg
from wary.domain import load_domain
from wary.errors import WaryError
from wary.motion.supervisor import stoppable_mps, top_speed_mps
from wary.nodes.doctor import Finding
from wary.profile import Profile, models_of
from wary.scene import Scene
from wary.support.hub import folder_at_hand
from wary.support.images import Frame

# The nodes themselves, and a model's working memory.
_NODES_GB = 2.5
_FOUR_BIT_SHARE = 0.35
_PASSES = 8


def check_models(profile: Profile) -> Iterator[Finding]:
    for name in models_of(profile):
        if folder_at_hand(name):
            yield Finding(name, "downloaded")
        else:
            yield Finding(name, "not downloaded", "run `wary models pull` while there is a network")
    if profile.planner.server.url and "planner" in profile.nodes:
        from wary.planning.server import Server

        try:
            served = Server(profile.planner.server).models()
        except WaryError as error:
            yield Finding("server", str(error), "start it, or correct planner.server")
        else:
            remedy = "" if profile.planner.model in served else "set planner.model to one of these"
            yield Finding("server", f"serves {', '.join(served)}", remedy)


def check_memory(profile: Profile, free_gb: float | None = None) -> Finding:
    free_gb = psutil.virtual_memory().available / 1e9 if free_gb is None else free_gb
    planner, needed_gb = profile.planner, _NODES_GB
    if planner.model in models_of(profile) and (folder := folder_at_hand(planner.model)):
        size_gb = sum(path.stat().st_size for path in folder.glob("*.safetensors")) / 1e9
        needed_gb += size_gb * (_FOUR_BIT_SHARE if planner.load_in_4bit else 1)
    remedy = "close other programs, or plan on a server" * (free_gb < needed_gb)
    return Finding("memory", f"{free_gb:.1f} GB free, and about {needed_gb:.1f} needed", remedy)


def _chequer() -> Frame:
    cells = np.random.default_rng(0).integers(20, 235, (12, 16, 3), np.uint8)
    return cells.repeat(40, axis=0).repeat(40, axis=1)


def check_speed(profile: Profile, frame: Frame | None, camera_hz: float) -> Iterator[Finding]:
    """Both models run in one process here, which is a little slower than as nodes."""
    from wary.perception import Perceiver
    from wary.planning import Planner

    domain, over = load_domain(profile.domain), threading.Event()
    picture = _chequer() if frame is None else frame
    perceiver = Perceiver(domain, profile)
    perceiver.perceive(picture)
    planner = Planner(domain, profile) if "planner" in profile.nodes else None

    def keep_busy() -> None:
        for shift in itertools.count():
            if not planner or over.is_set():
                return
            planner.plan(
                np.roll(picture, shift, 1), Scene.of(domain), Leg(domain.action_of("drive"))
            )

    with ThreadPoolExecutor(1) as thread:
        busy, took_s = thread.submit(keep_busy), []
        try:
            for _ in range(_PASSES):
                started_s = time.monotonic()
                perceiver.perceive(picture)
                took_s.append(time.monotonic() - started_s)
        finally:
            over.set()
        busy.result()
    period_s = max(statistics.median(took_s), 1 / profile.perception.max_rate_hz, 1 / camera_hz)
    # A scene is oldest just before the next one is ready.
    age_s = max(took_s) + max(period_s, *took_s) + 1 / camera_hz
    is_slow = age_s > profile.executor.max_scene_age_s
    yield Finding(
        "perception",
        f"{1 / period_s:.1f} Hz while the planner is busy; a scene gets {age_s:.1f} s old",
        "use a faster computer or a server, or raise executor.max_scene_age_s" * is_slow,
    )
    safe_mps = stoppable_mps(profile.executor, profile.executor.sight_m, age_s)
    yield Finding(
        "safe speed",
        f"{safe_mps:.2f} m/s; the robot keeps to {min(safe_mps, top_speed_mps(profile)):.2f}",
    )
