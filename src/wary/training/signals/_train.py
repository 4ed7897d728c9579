"""Gathers the patches, and puts the reader that is fitted to them into a head."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tqdm import tqdm, trange

from wary.domain import Domain, load_domain
from wary.errors import BadInputError
from wary.perception.detector import Detector, Proposal
from wary.perception.finders import detector_identity
from wary.perception.head import save_head
from wary.perception.scene_builder import load_profiles_head
from wary.perception.signal_crops import NOTHING
from wary.perception.signals import ReaderWeights, SignalReader, read_kinds
from wary.profile import PerceptionSettings, Profile
from wary.sim.signal_views import SHOWS
from wary.support.files import digest, read_bytes, read_json
from wary.support.images import Frame
from wary.support.resources import cache_folder, shipped
from wary.training.coco import LabelledFrame, read_coco
from wary.training.parts import Part, part_of
from wary.training.signals._patches import (
    Patch,
    kept,
    of_drawing,
    of_mistakes,
    of_photograph,
    of_street,
    of_street_lamps,
    of_street_mistakes,
)

# Raise this when the code changes what is cut out, so that old caches are left aside.
_CUTTING = 2
_FEWEST_STEPS, _DRAWN_PER_STEP, _LAMPS_EVERY = 20, 2, 6
# The shares of a batch: for what is a signal, and for what is none.
_PHOTOGRAPHED, _SIMULATED, _DRAWN = (0.2, 0.22), (0.22, 0.1), 0.26
# A second round, of this share of the steps, adds the first one's mistakes.
_SECOND_ROUND, _MISTAKEN, _MISTAKEN_ON_STREETS = 5, 0.2, 0.1
_CLUTTERED_EVERY = 3


class _Cutter:
    """What it cuts is cached, so a run that broke off resumes."""

    def __init__(self, domain: Domain, settings: PerceptionSettings) -> None:
        self._detector = cache(lambda: Detector(domain, settings))
        self._kinds = read_kinds(domain, SHOWS)
        self.folder = cache_folder("signals", digest([_CUTTING, detector_identity(settings)]))
        listed = read_json(shipped("models", "perception", "streets_faces.json"))
        self._faces = {key: face for face, keys in listed.items() for key in keys.split()}

    def find(self, frame: Frame) -> list[Proposal]:
        return [own for own in self._detector().propose(frame)[0] if own.kind in self._kinds]

    def photograph(self, frame: LabelledFrame) -> list[Patch]:
        fingerprint = digest(read_bytes(frame.path))
        keys = (f"{fingerprint[:8]}:{number}" for number in range(len(frame.labels)))
        faces = {number: self._faces[key] for number, key in enumerate(keys) if key in self._faces}
        labels = [(sorted(label.classes), label.box) for label in frame.labels]
        name = digest([fingerprint, labels, sorted(frame.exhaustive), faces])
        return kept(self.folder / f"{name}.npz", of_photograph(frame, faces, self.find))

    def street(self, seed: int) -> list[Patch]:
        patches = kept(self.folder / f"street{seed}.npz", of_street(seed, self.find))
        if seed % _LAMPS_EVERY == 0:
            patches += kept(self.folder / f"lamps{seed}.npz", of_street_lamps(seed))
        return patches


def _pools(
    patches: Sequence[Patch], shares: Sequence[float]
) -> Iterator[tuple[list[Patch], float]]:
    for is_none, share in enumerate(shares):
        yield [own for own in patches if (NOTHING in own.shows) == is_none], share


def train_signals(
    folders: Sequence[Path], streets: int, steps: int, profile: Profile, out: Path
) -> None:
    """Writes the profile's head, with a new reader for its lights and signs."""
    from wary.training.signals._fit import fit_reader

    if streets < 1 or steps < _FEWEST_STEPS:
        raise BadInputError(f"give at least 1 street and {_FEWEST_STEPS} steps")
    domain = load_domain(profile.domain)
    if not read_kinds(domain, SHOWS):
        raise BadInputError(f"domain {domain.name} has no class that the signal reader knows")
    head, cutter = (
        load_profiles_head(domain, profile.perception),
        _Cutter(domain, profile.perception),
    )
    frames = [own for own in read_coco(folders, domain) if part_of(own.group) == Part.TRAINING]
    photographed = [
        own for frame in tqdm(frames, "photographs") for own in cutter.photograph(frame)
    ]
    simulated = [own for seed in trange(streets, desc="streets") for own in cutter.street(seed)]
    pools = [*_pools(photographed, _PHOTOGRAPHED), *_pools(simulated, _SIMULATED)]
    rng, backgrounds = random.Random(0), [patches for patches, _ in pools[1::2] if patches]
    drawings = [
        of_drawing(rng.choice(rng.choice(backgrounds)).pixels, rng)
        for _ in trange(steps * _DRAWN_PER_STEP, desc="drawings")
    ]
    pools.append((drawings, _DRAWN))
    groups = frozenset(frame.group for frame in frames)
    first = ReaderWeights(fit_reader(pools, steps), SHOWS, groups)
    reader = SignalReader(first, domain, profile.perception)
    mistakes = [
        own
        for frame in tqdm(frames, "its mistakes")
        for own in of_mistakes(frame, lambda picture: reader.search(picture, cutter.find(picture)))
    ]
    on_streets = [
        own
        for seed in trange(0, streets, _CLUTTERED_EVERY, desc="its mistakes on streets")
        for own in of_street_mistakes(seed, lambda picture: reader.search(picture, ()))
    ]
    pools += [(mistakes, _MISTAKEN), (on_streets, _MISTAKEN_ON_STREETS)]
    more_steps = max(steps // _SECOND_ROUND, _FEWEST_STEPS)
    layers = fit_reader(pools, more_steps, first.layers)
    save_head(replace(head, reader=replace(first, layers=layers)), out)
