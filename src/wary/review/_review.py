"""Runs a whole drive past the judge, and leaves a table, a video, a page and frames to label."""

import itertools
import logging
import math
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from wary.clarify import read_command
from wary.command import Leg
from wary.domain import Domain, load_domain
from wary.errors import BadInputError
from wary.logic.safe_plans import may_go
from wary.perception.camera.picture import Picture
from wary.profile import Profile
from wary.review._drive import Drive, open_drive
from wary.review._judge import Judge
from wary.review._labels import Labels
from wary.review._outputs import captioned, table, video
from wary.review._page import write_page
from wary.review._picks import Picks
from wary.review._tally import Tally
from wary.support.files import check_writable, digest

_log = logging.getLogger(__name__)
_VIDEO = "review.mp4"
_NO_ODOMETRY = (
    "The drive has no odometry, so the world cannot tell the robot's motion from that of what it "
    "sees, and cannot follow what passes out of sight."
)


@dataclass(frozen=True)
class ReviewOptions:
    """`command` is by default to go straight on. With a `rate_hz` of 0, every frame is judged.

    It picks up to `picks` frames for each set to label. A group of them is `stretch_s` long.
    """

    command: str = ""
    labels: Path | None = None
    rate_hz: float = 0.0
    picks: int = 100
    stretch_s: float = 20.0


def _leg_of(domain: Domain, text: str) -> Leg:
    if not text:
        return Leg(domain.action_of("drive"))
    command = read_command(domain, text)
    moving = [leg for leg in command.legs if command.is_understood and leg.travels(domain)]
    if not moving or not domain.actions[moving[0].counts_as(domain)].moves:
        raise BadInputError(f"--command: '{text}' is not understood as one way to move")
    return moving[0]


def _pictures(drive: Drive, judge: Judge, rate_hz: float) -> Iterator[tuple[int, Picture]]:
    """Each with its number in the whole drive. The other sensors are heard on the way."""
    numbers, last_s = itertools.count(), -math.inf
    with tqdm(total=drive.count, desc="reviewing", unit="frame") as progress:
        for own in drive.contents:
            if not isinstance(own, Picture):
                judge.hear(own)
                continue
            number = next(numbers)
            if not (rate_hz and 0 <= own.time_s - last_s < 0.99 / rate_hz):
                last_s = own.time_s
                yield number, own
            progress.update()


def _free_folder(out: Path) -> Path:
    """An earlier review's may hold somebody's corrections by now."""
    names = itertools.chain(["to_label"], (f"to_label_{n}" for n in itertools.count(2)))
    return next(out / name for name in names if not os.path.exists(out / name))


def _notes(drive: Drive, options: ReviewOptions, tally: Tally) -> list[str]:
    sensors = ", ".join(drive.sensors.in_words())
    notes = {
        f"Beside the camera, it used: {sensors}.": sensors,
        _NO_ODOMETRY: not drive.sensors.trail and not drive.labels,
        "A labelled set is no drive, so each picture was judged by itself.": drive.labels,
        "It has no error rates, since its labels are not corrected, or tell no fact.": (
            drive.labels and not tally.counts["labelled"]
        ),
        f"Frames were judged at up to {options.rate_hz:g} Hz.": options.rate_hz,
    }
    return [words for words, applies in notes.items() if applies]


def review(source: Path, out: Path, profile: Profile, options: ReviewOptions) -> dict[str, Any]:
    """Gives the summary."""
    if not (
        0 <= options.rate_hz < math.inf and options.picks >= 0 and 0 < options.stretch_s < math.inf
    ):
        raise BadInputError(
            "the rate and the picks cannot be negative, and a stretch needs a length"
        )
    if source.resolve() == (out / _VIDEO).resolve():
        raise BadInputError(f"{source}: the review would overwrite it; choose another --out")
    domain = load_domain(profile.domain)
    leg, drive = _leg_of(domain, options.command), open_drive(source, domain, profile)
    labels, tally = Labels(drive, domain, options.labels), Tally(domain)
    judge = Judge(domain, drive.sensors, leg, remembers=not drive.labels)
    pictures = _pictures(drive, judge, options.rate_hz)
    if (first := next(pictures, None)) is None:
        raise BadInputError(f"{source}: no frame can be read from it; it may be cut off")
    check_writable(out)
    with tempfile.TemporaryDirectory(prefix=".picks-", dir=out) as scratch:
        name = f"{source.resolve().name} {digest(first[1].frame.tobytes())[:6]}"
        picks = Picks(0 if drive.labels else options.picks, options.stretch_s, name, Path(scratch))
        with table(out / "frames.csv", domain) as add_row, video(out / _VIDEO) as film:
            for number, picture in itertools.chain([first], pictures):
                verdict, wrong = judge.judge(picture), []
                film.add(shown := captioned(picture.frame, verdict), verdict.time_s)
                tally.add(number, verdict, shown)
                picks.offer(number, verdict, picture.frame)
                if labelled := labels.of(number, picture):
                    height_px, width_px = picture.frame.shape[:2]
                    truth = replace(labelled, aspect=width_px / height_px).truth(domain)
                    world = frozenset(filter(truth.get, truth))
                    wrong = tally.compare(
                        verdict, truth, not may_go(domain, leg.manoeuvre(domain), world)
                    )
                add_row(number, picture.path.name if picture.path else "", verdict, wrong)
        tally.finish()
        folder, sensors = _free_folder(out), drive.sensors.in_words()
        counts = picks.export(domain, folder)
        summary = {"source": str(source), "command": leg.in_words(domain), **tally.summary()}
        summary |= {} if judge.knows_place else {"unfamiliar_share": None}
        summary |= {"sensors": sensors, "gaps": list(drive.gaps), "out": str(out)}
        summary["to_label"] = counts | {"folder": str(folder) if any(counts.values()) else None}
        notes = _notes(drive, options, tally)
        if left_out := labels.left_out():
            notes.append(left_out)
            _log.warning("%s", left_out)
        write_page(out / "report.html", domain, tally, picks, summary, notes)
    return summary
