"""The unlabelled frames as perception sees them, and tasks drawn for them."""

import itertools
import math
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from wary.command import Leg
from wary.domain import Domain
from wary.errors import BadInputError
from wary.perception.calibration import scene_from
from wary.perception.camera.sources import frames_of
from wary.perception.evidence import weigh
from wary.perception.quality import fault_of
from wary.perception.scene_builder import load_trained_parts
from wary.planning.tasks import task_bank
from wary.profile import Profile
from wary.records.manifest import record_folders
from wary.records.record import open_records
from wary.scene import Scene, State
from wary.support.bags import is_bag
from wary.support.files import digest, read_bytes
from wary.support.images import Frame, decode_image, images_in, save_frame
from wary.training.coco import read_coco
from wary.training.features import FeatureStore
from wary.training.labels import has_labels

# Where no group is given, this many frames in a row count as near copies.
_RUN = 25
_HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class Picture:
    path: Path
    group: str
    scene: Scene = field(compare=False)


@dataclass(frozen=True)
class Task:
    picture: Picture
    leg: Leg


def _unpacked(frames: Iterable[Frame], folder: Path, most: int) -> list[Path]:
    """An evenly spread share of a video's or a bag's frames, as files."""
    paths, stride = list[Path](), 1
    for number, frame in enumerate(tqdm(frames, desc="reading frames", unit="frame")):
        if number % stride == 0:
            save_frame(frame, path := folder / f"{number:08}.jpg")
            paths.append(path)
        if len(paths) >= 2 * most:
            for dropped in paths[1::2]:
                dropped.unlink(missing_ok=True)  # Another process may have been first.
            paths, stride = paths[::2], 2 * stride
    return paths


def files_of(
    sources: Sequence[Path], domain: Domain, profile: Profile, work: Path, most: int
) -> list[tuple[Path, str]]:
    """Each frame with its group. Of a labelled set only the groups are used, never the labels."""
    files: list[tuple[Path, str]] = []
    for number, source in enumerate(sources):
        if has_labels(source):
            files += [
                (frame.path, frame.group)
                for frame in read_coco([source], domain, uses_labels=False)
            ]
            continue
        if record_folders(source):
            missions = {
                (name := record.folder.name): _unpacked(
                    record.frames(), work / "frames" / f"{number}-{name}", most
                )
                for record in open_records([source])
            }
            if len(missions) > 1:
                files += [(path, name) for name, paths in missions.items() for path in paths]
                continue
            paths = [path for own in missions.values() for path in own]
        elif source.is_dir() and not is_bag(source):
            paths = images_in(source)
        else:
            settings = profile.camera.model_copy(update={"source": str(source.resolve())})
            paths = _unpacked(frames_of(settings), work / "frames" / str(number), most)
        run = max(min(_RUN, len(paths) // 5), 1)
        files += [(path, f"source {number}, run {at // run}") for at, path in enumerate(paths)]
    if not files:
        raise BadInputError(f"{sources[0]}: holds no frames")
    return files[:: math.ceil(len(files) / most)]


def perceived(files: Sequence[tuple[Path, str]], domain: Domain, profile: Profile) -> list[Picture]:
    head, calibration = load_trained_parts(domain, profile.perception)
    store, pictures = FeatureStore(domain, profile.perception, head), []
    for path, group in tqdm(files, desc="looking at frames", unit="frame"):
        try:
            frame = decode_image(data := read_bytes(path), path)
        except BadInputError as error:
            tqdm.write(f"wary: {error}; skipped", file=sys.stderr)
            continue
        if not fault_of(frame):
            evidence = weigh(domain, head, store.observe(frame, digest(data)))
            pictures.append(Picture(path, group, scene_from(domain, head, calibration, evidence)))
    return pictures


def _is_held_out(group: str) -> bool:
    if run := re.fullmatch(r"source \d+, run (\d+)", group):  # Too few names to trust to a hash.
        return int(run[1]) % 5 == 2
    return int(digest(group), 16) < _HELD_OUT_SHARE * 16**16


def held_out_groups(groups: Iterable[str]) -> set[str]:
    """A fifth of them, by name alone, so that a benchmark can find them again."""
    ranked = sorted(set(groups), key=digest)
    chosen = set(filter(_is_held_out, ranked))
    return chosen if 0 < len(chosen) < len(ranked) else set(ranked[:1])


def split(pictures: Sequence[Picture]) -> tuple[list[Picture], list[Picture]]:
    """Into what is trained on and what is held out."""
    held_out = held_out_groups(picture.group for picture in pictures)
    return (
        [picture for picture in pictures if picture.group not in held_out],
        [picture for picture in pictures if picture.group in held_out],
    )


def _leg_for(domain: Domain, scene: Scene, bank: Sequence[Leg], rng: random.Random) -> Leg:
    """A landmark that is not in view is the clarifier's business, so the planner never gets one."""
    fitting = [leg for leg in bank if not leg.landmark or scene.shows(domain, leg.landmark)]
    if fitting and rng.random() < 0.75:
        return rng.choice(fitting)
    action = str(rng.choice(bank).action)
    goes_a_way = action == domain.action_of("drive") and rng.random() < 0.5
    return Leg(action, distance_m=rng.randint(1, 30) if goes_a_way else None)


def tasks_as_they_come(pictures: Sequence[Picture], domain: Domain, count: int) -> list[Task]:
    """From each group in turn, for judging a planner."""
    rng, bank, groups = random.Random(0), task_bank(domain), defaultdict(list)
    for picture in rng.sample(list(pictures), len(pictures)):
        groups[picture.group].append(picture)
    by_turns = [p for turn in itertools.zip_longest(*groups.values()) for p in turn if p]
    chosen = itertools.islice(itertools.cycle(by_turns), count)
    return [Task(picture, _leg_for(domain, picture.scene, bank, rng)) for picture in chosen]


def of_every_kind(pictures: Sequence[Picture], most: int, seed: int) -> dict[Picture, float]:
    """From each kind of scene in each group in turn, each with its weight in learning.

    Frames of one kind and group are near copies, and count as the root of their number. So does
    each kind, or the rare ones would not be learnt.
    """
    cells = defaultdict(list)
    for picture in random.Random(seed).sample(list(pictures), len(pictures)):
        cells[_kind(picture), picture.group].append(picture)
    chosen = [p for turn in itertools.zip_longest(*cells.values()) for p in turn if p][:most]
    copies, kinds = Counter((_kind(p), p.group) for p in chosen), defaultdict[object, float](float)
    for (kind, _), count in copies.items():
        kinds[kind] += math.sqrt(count)
    return {p: (copies[_kind(p), p.group] * kinds[_kind(p)]) ** -0.5 for p in chosen}


def tasks_for(weights: Mapping[Picture, float], domain: Domain, seed: int) -> Iterator[Task]:
    """Without end. A heavy picture comes up more often, and evenly so."""
    rng, bank, heaviest = random.Random(seed), task_bank(domain), max(weights.values())
    due = {picture: rng.random() for picture in weights}
    while True:
        for picture in rng.sample(list(weights), len(weights)):
            is_due, due[picture] = divmod(due[picture] + weights[picture] / heaviest, 1)
            if is_due:
                yield Task(picture, _leg_for(domain, picture.scene, bank, rng))


def _kind(picture: Picture) -> tuple[State, ...]:
    return tuple(picture.scene.facts.values())
