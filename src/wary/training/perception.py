"""Training and calibrating perception, from COCO folders to files."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from wary.conformal import size_needed
from wary.domain import Domain, load_domain
from wary.errors import BadInputError
from wary.perception.calibration import PerceptionCalibration
from wary.perception.features import inputs_identity
from wary.perception.head import Head, load_reader, save_head
from wary.perception.place import Place, fit_place
from wary.perception.scene_builder import load_profiles_head
from wary.profile import Profile
from wary.support.files import write_json
from wary.training.calibrate import Run, fit_calibration, untaught
from wary.training.coco import LabelledFrame, read_coco
from wary.training.features import FeatureStore, Sample
from wary.training.head import FOLDS, fit_head
from wary.training.looks import replayed_looks
from wary.training.parts import Part, part_of

_PLACE_FRAMES = 1000


@contextmanager
def naming_folders(folders: Sequence[Path]) -> Iterator[None]:
    """Put the data's name before a complaint about the data as a whole."""
    try:
        yield
    except BadInputError as error:
        raise BadInputError(f"{', '.join(map(str, folders))}: {error}") from error


def _require_labels(frames: Sequence[LabelledFrame], domain: Domain) -> None:
    """Checked before the models run, which takes minutes."""
    if not any(len(label.classes) == 1 for frame in frames for label in frame.labels):
        raise BadInputError(f"nothing is labelled as any of {', '.join(domain.classes)}")
    if (groups := len({frame.group for frame in frames})) < FOLDS:
        raise BadInputError(f"training needs at least {FOLDS} groups of frames, got {groups}")


def _require_facts(truths: Sequence[dict[str, bool]], domain: Domain, alpha: float) -> None:
    """A fact that no frame shows stays uncalibrated."""
    counts = {name: sum(bool(truth.get(name)) for truth in truths) for name in domain.facts}
    shown = {name: n for name, n in counts.items() if n} or counts
    if short := [f"{n} with '{name}'" for name, n in shown.items() if n < size_needed(alpha)]:
        raise BadInputError(
            f"alpha={alpha:g} needs at least {size_needed(alpha)} frames with each fact near "
            f"enough to matter, got {', '.join(short)}"
        )


def train_perception(
    folders: Sequence[Path], profile: Profile, out: Path, reader_from: Path | None = None
) -> None:
    """Train a head. The frozen models' outputs are cached, so a run that broke off resumes.

    `reader_from` is another head, whose signal reader the new one takes over.
    """
    reader = load_reader(reader_from) if reader_from else None
    domain = load_domain(profile.domain)
    frames = read_coco(folders, domain)
    with naming_folders(folders):
        _require_labels(frames, domain)
    samples = FeatureStore(domain, profile.perception).samples(frames)
    made_for = inputs_identity(domain, profile.perception)
    with naming_folders(folders):
        head = fit_head(samples, domain, made_for)
    save_head(replace(head, reader=reader), out)


def calibrate_perception(
    folders: Sequence[Path],
    profile: Profile,
    out: Path,
    alpha: float = 0.05,
    spares_tests: bool = False,
) -> str:
    """Calibrate the profile's head, so that a true fact is called absent at most `alpha`.

    One that `spares_tests` leaves four groups in fifteen for a certificate or a benchmark.
    Gives the levels that were reached, in words.
    """
    size_needed(alpha)
    domain = load_domain(profile.domain)
    head = load_profiles_head(domain, profile.perception)
    frames = read_coco(folders, domain)
    frames = [own for own in frames if not (spares_tests and part_of(own.group) == Part.TEST)]
    with naming_folders(folders):
        _require_facts([untaught(frame, domain, head) for frame in frames], domain, alpha)
    store = FeatureStore(domain, profile.perception, head)
    samples = store.samples([frame for frame in frames if untaught(frame, domain, head)])
    with_views = sum(bool(frame.views) for frame in frames)
    progress = tqdm(total=with_views, desc="looking again", unit="scene", disable=not with_views)

    def looks_at(sample: Sample, blind: Head) -> Run:
        if not sample.frame.views:
            return ()
        progress.update()
        look_series = replayed_looks(sample, domain, profile, blind, store)
        return [series.evidence for series in look_series if series.evidence]

    with naming_folders(folders), progress:
        calibration = fit_calibration(samples, domain, head, alpha, looks_at)
    calibration = calibration.model_copy(update={"place": _place(frames, store)})
    write_json(out, calibration.model_dump())
    return "\n".join(_levels(calibration))


def _place(frames: Sequence[LabelledFrame], store: FeatureStore) -> Place | None:
    """From a few frames of each group, so that one long clip does not stand for the whole place."""
    groups = defaultdict(list)
    for frame in frames:
        groups[frame.group].append(frame)
    most = max(_PLACE_FRAMES // len(groups), 2)
    chosen = [frame for own in groups.values() for frame in own[:: math.ceil(len(own) / most)]]
    places = [store.place_of(own) for own in tqdm(chosen, desc="learning the place", unit="frame")]
    return fit_place(np.stack(places), [frame.group for frame in chosen])


def _levels(made: PerceptionCalibration) -> Iterator[str]:
    sets = made.facts | {name: variable.in_view for name, variable in made.variables.items()}
    yield f"{'fact':16}{'true in':>8}{'false in':>9}{'missed at most':>16}"
    for name, own in sets.items():
        if not own.frames_true:
            yield f"{name:16}no frame shows it, so it is not calibrated and nothing is promised"
            continue
        collapsed = "  (alpha is out of the detector's reach)" * (own.miss_level > made.alpha)
        yield f"{name:16}{own.frames_true:8}{own.frames_false:9}{own.miss_level:16.1%}{collapsed}"
    for name, variable in made.variables.items():
        level = variable.false_permit_level
        yield f"{name} wrongly permits motion at most {level:.1%} of the time."
    yield f"These levels count frames, and the frames come from {made.groups} groups."
    if made.looks > 1:
        yield f"They hold for a run of up to {made.looks} looks, wherever it is broken off."
    else:
        yield "They hold for one look. Over n looks, an error is at most n times as likely."
