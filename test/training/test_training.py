"""Reading COCO folders, and training and calibrating on them."""

import json
from collections import Counter

import pytest
from PIL import Image

from common import DOMAIN, data, tiles
from wary.errors import BadInputError
from wary.perception import Perceiver, read_image
from wary.perception.features import inputs_identity
from wary.perception.head import load_head
from wary.profile import load_profile
from wary.scene import State
from wary.training.coco import read_coco


def coco_folder(folder, **changes):
    (folder / "images").mkdir(exist_ok=True)
    for name in ("a b.png", "empty.png"):
        Image.fromarray(tiles()).save(folder / "images" / name)
    size = {"width": "320", "height": 240}
    content = {
        "images": [
            {"id": 1, "file_name": "photos\\a b.png", **size},
            {"id": "2", "file_name": "empty.png", **size},
        ],
        "categories": [{"id": 1, "name": "Traffic Light Red"}, {"id": 2, "name": "tree"}],
        "annotations": [{"image_id": "1", "category_id": 1, "bbox": ["160", 24, 16, 48]}],
    }
    (folder / "_annotations.coco.json").write_text(json.dumps(content | changes), "utf-8-sig")
    return folder


def boxed(*bbox):
    return {"annotations": [{"image_id": 1.0, "category_id": 1, "bbox": bbox}]}


@pytest.mark.parametrize(
    ("file", "pictures"),
    [("annotations/instances_train2017.json", "train2017"), ("labels.json", "data")],
)
def test_other_tools_layouts(tmp_path, file, pictures):
    coco_folder(tmp_path, **boxed(160, 24, 16, 48))
    (tmp_path / "images").rename(tmp_path / pictures)
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / "_annotations.coco.json").rename(tmp_path / file)
    assert read_coco([tmp_path], DOMAIN)[0].path == tmp_path / pictures / "a b.png"


def test_boxes_on_a_photograph_that_lies_on_its_side_are_refused(tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.fromarray(tiles()).save(coco_folder(tmp_path) / "images/a b.png", exif=turned)
    with pytest.raises(BadInputError, match="is 240x320 once it stands upright"):
        read_coco([tmp_path], DOMAIN)


def test_coco_as_people_export_it(tmp_path):
    lit, empty = read_coco([coco_folder(tmp_path)], DOMAIN)
    assert lit.labels[0].box == (0.5, 0.1, 0.55, 0.3)
    # A class that the set does not label is unknown, not absent.
    assert (lit.truth(DOMAIN), empty.truth(DOMAIN)) == ({"red_light": True}, {"red_light": False})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"images": []}, "images"),
        (
            {"images": [{"id": 1, "file_name": "x.png", "width": 999, "height": 99}]},
            "'x.png' is miss",
        ),
        ({"annotations": [{"image_id": 7, "category_id": 1, "bbox": [0] * 4}]}, "unknown image_id"),
        ({"annotations": [{"image_id": 1, "category_id": 1, "bbox": [0]}]}, "bbox"),
        (boxed(0.4, 0.4, 0.1, 0.2), "give them in pixels"),
        (boxed(3000, 2000, 40, 120), "outside the image"),
        ({"info": {"Exhaustive": "traffic lihgt red"}}, "did you mean 'traffic_light_red'"),
        ({"info": {"exhaustiv": []}}, "did you mean 'exhaustive'"),
    ],
)
def test_a_wrong_coco_file_is_named_with_the_cause(tmp_path, changes, cause):
    with pytest.raises(BadInputError, match=rf"coco\.json: .*{cause}"):
        read_coco([coco_folder(tmp_path, **changes)], DOMAIN)


@pytest.mark.parametrize(("verb", "cause"), [("train", "5 groups"), ("calibrate", "1 with 'red_")])
def test_too_small_a_set_is_refused_before_any_work(cli, tmp_path, verb, cause):
    ran = cli(verb, "perception", coco_folder(tmp_path), "--out", "made")
    assert ran.status == 2
    assert str(tmp_path) in ran.err
    assert cause in ran.err
    assert not (tmp_path / "made").exists()


@pytest.fixture
def few_frames(tmp_path):
    """Eight frames or so for each class, from many groups, as one COCO file."""
    chosen, counts = [], Counter()
    for frame in read_coco([data("carla"), data("signs")], DOMAIN):
        large = {c for x in frame.labels if x.box[3] - x.box[1] > 0.1 for c in x.classes}
        sure = {c for c in large if any(x.classes == {c} for x in frame.labels)}
        if any(counts[c] < 8 and counts[c, frame.group] < 3 for c in sure):
            counts.update([*sure, *((c, frame.group) for c in sure)])
            chosen.append(frame)
    images = [
        {
            "id": n,
            "file_name": str(f.path),
            "width": 1000 * f.aspect,
            "height": 1000,
            "group": f.group,
        }
        for n, f in enumerate(chosen)
    ]
    annotations = [
        {
            "image_id": n,
            "category_id": name,
            "bbox": [
                v * s
                for v, s in zip(
                    (x0, y0, x1 - x0, y1 - y0), [1000 * f.aspect, 1000] * 2, strict=True
                )
            ],
        }
        for n, f in enumerate(chosen)
        for label in f.labels
        for (x0, y0, x1, y1), name in [(label.box, min(label.classes))]
        if len(label.classes) == 1
    ]
    categories = [{"id": name, "name": name} for name in DOMAIN.classes]
    path = tmp_path / "few.json"
    path.write_text(
        json.dumps({"images": images, "annotations": annotations, "categories": categories})
    )
    return path


def test_a_head_trained_and_calibrated_here_reads_lights(cli, few_frames, carla_frames):
    assert cli("train", "perception", few_frames, "--out", "head").status == 0
    calibrate = ["calibrate", "perception", few_frames, "--head", "head", "--out", "sets.json"]
    assert "needs at least 99 frames" in cli(*calibrate, "--alpha", 0.01).err
    assert cli(*calibrate, "--alpha", 0.2).status == 0
    files = {"perception.head": "head", "perception.calibration": "sets.json"}
    profile = load_profile("default", files)
    scene = Perceiver(DOMAIN, profile).perceive(read_image(carla_frames("red_light")[0]))
    assert scene.facts["red_light"] != State.ABSENT
    assert scene.facts["green_light"] != State.PRESENT

    # A frame that calibrates the head goes through the one fold that never saw its group.
    head = load_head(few_frames.with_name("head"), inputs_identity(DOMAIN, profile.perception))
    groups = {frame.group for frame in read_coco([few_frames], DOMAIN)}
    blind = {head.blind_to("", group).fingerprint for group in groups}
    assert len(blind) == 5
    assert head.fingerprint not in blind

    # The shipped calibration is not this head's.
    with pytest.raises(BadInputError, match="made for another head"):
        Perceiver(DOMAIN, load_profile("default", {"perception.head": "head"}))
