"""Labels as CVAT, Label Studio and Roboflow export them."""

import json
import shutil

import pytest
from PIL import Image

from common import DOMAIN, tiles
from wary.errors import BadInputError
from wary.records.coco_writer import portable_name
from wary.training.coco import read_coco

PERSON = "1 0.525 0.2 0.05 0.2\n"
BOX = (0.5, 0.1, 0.55, 0.3)


def coco(name, **more):
    return json.dumps(
        {
            "images": [{"id": 0, "file_name": name, "width": 320, "height": 240}],
            "categories": [{"id": 0, "name": "things"}, {"id": 1, "name": "Pedestrian"}],
            "annotations": [{"image_id": 0, "category_id": 1, "bbox": [160, 24, 16, 48], **more}],
        }
    )


# A file with no text is a picture. Each layout has two of them, with one person each.
LAYOUTS = {
    "CVAT, COCO": {
        "annotations/instances_Train.json": coco("a.png", attributes={"occluded": False}),
        "annotations/instances_Test.json": coco("a.png", attributes={"rotation": 0.0}),
        "images/Train/a.png": None,
        "images/Test/a.png": None,
    },
    "Roboflow, COCO": {
        "train/_annotations.coco.json": coco("a_png.rf.01.png"),
        "valid/_annotations.coco.json": coco("b_png.rf.02.png"),
        "README.roboflow.txt": "Words.",
        "train/a_png.rf.01.png": None,
        "valid/b_png.rf.02.png": None,
    },
    "CVAT, YOLO 1.1": {
        "obj.names": "car\r\npedestrian\r\n",
        "train.txt": "data/obj_train_data/a.PNG",
        **{f"obj_train_data/{name}.txt": PERSON for name in "ab"},
        **{f"obj_train_data/{name}.PNG": None for name in "ab"},
    },
    "CVAT, Ultralytics": {
        "data.yaml": "names:\n  0: car\n  1: pedestrian\npath: .\ntrain: train.txt\n",
        **{f"labels/train/{name}.txt": PERSON for name in "ab"},
        **{f"images/train/{name}.png": None for name in "ab"},
    },
    "Label Studio, YOLO": {
        "classes.txt": "\ufeffcar\npedestrian\n",
        "notes.json": '{"categories": [{"id": 0, "name": "car"}], "info": {}}',
        **{f"labels/{name}.txt": f"\ufeff{PERSON}\n" for name in "ab"},
        **{f"images/{name}.png": None for name in "ab"},
    },
    "Roboflow, YOLO with a polygon": {
        "data.yaml": "train: ../train/images\nnc: 2\nnames: ['car', 'pedestrian']\n",
        "train/labels/a_png.rf.01.txt": PERSON.strip(),
        "valid/labels/b_png.rf.02.txt": "1 0.5 0.1 0.55 0.2 0.52 0.3",
        "train/images/a_png.rf.01.png": None,
        "valid/images/b_png.rf.02.png": None,
    },
}


def laid_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            Image.fromarray(tiles()).save(folder / name, "png")
        else:
            (folder / name).write_text(text, "utf-8", newline="")
    return folder


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_split_of_every_layout_gives_the_same_boxes(tmp_path, monkeypatch, layout, is_zipped):
    monkeypatch.setenv("WARY_CACHE", str(tmp_path / "cache"))
    source = laid_out(tmp_path / "set", LAYOUTS[layout])
    if is_zipped:
        source = source.with_name(shutil.make_archive(source, "zip", source).rpartition("/")[2])
    frames = read_coco([source], DOMAIN)
    assert len({frame.path for frame in frames}) == len(frames) == 2
    for frame in frames:
        (label,) = frame.labels
        assert (label.classes, label.box) == ({"pedestrian"}, pytest.approx(BOX))
        assert frame.aspect == pytest.approx(4 / 3)


def test_a_box_that_cvat_has_turned_is_turned(tmp_path):
    files = {"result.json": coco("a.png", attributes={"rotation": 90}), "images/a.png": None}
    (frame,) = read_coco([laid_out(tmp_path, files)], DOMAIN)
    assert frame.labels[0].box == pytest.approx((144 / 320, 40 / 240, 192 / 320, 56 / 240))


def test_label_studio_gives_no_size_for_a_picture_with_no_box(tmp_path):
    content = json.loads(coco("../../media/upload/1/0a1b2c3d-a.png"))
    content["images"].append({"id": 1, "file_name": "images/b.png", "width": None, "height": None})
    files = {
        "result.json": json.dumps(content),
        "images/0a1b2c3d-a.png": None,
        "images/b.png": None,
    }
    frames = read_coco([laid_out(tmp_path, files)], DOMAIN)
    assert [(len(own.labels), own.aspect) for own in frames] == [(1, 4 / 3), (0, 4 / 3)]


def test_groups_outlast_a_tool_that_keeps_only_the_names(tmp_path):
    names = [f"7c1e0000-{portable_name(group, at)}" for at, group in enumerate("aab")]
    names += ["x_jpg.rf.01", "x_jpg.rf.02"]
    files = {"classes.txt": "car", "labels/none.txt": "", "images/none.png": None}
    frames = read_coco(
        [laid_out(tmp_path, files | {f"images/{n}.png": None for n in names})], DOMAIN
    )
    groups = {frame.path.stem: frame.group for frame in frames}
    assert [[groups[n] for n in names].count(groups[name]) for name in names] == [2, 2, 1, 2, 2]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"labels/a.txt": "7 0.5 0.5 0.1 0.1"}, r"a\.txt: the class 7 has no name"),
        ({"labels/a.txt": "1 160 24 16 48"}, r"a\.txt: .*not in pixels"),
        ({"labels/a.txt": "1 0,5 0,5 0,1 0,1"}, r"a\.txt: .*0,5"),
        ({"labels/c.txt": PERSON}, "the image 'c' is missing"),
        ({"data.yaml": "nc: 2"}, r"data\.yaml: names"),
    ],
)
def test_a_wrong_yolo_set_is_named_with_the_cause(tmp_path, changes, cause):
    with pytest.raises(BadInputError, match=cause):
        read_coco([laid_out(tmp_path, LAYOUTS["Label Studio, YOLO"] | changes)], DOMAIN)


def test_a_broken_split_is_not_passed_over(tmp_path):
    files = LAYOUTS["Roboflow, COCO"] | {"valid/_annotations.coco.json": '{"images": ['}
    with pytest.raises(BadInputError, match=r"valid.*not valid JSON"):
        read_coco([laid_out(tmp_path, files)], DOMAIN)
