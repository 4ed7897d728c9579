"""Follows the manual's two pages that lead to a certificate, with the simulator's frames."""

import json
import re
import shlex
import zipfile
from pathlib import Path

from PIL import Image

import bags
from common import ROOT, tiles
from wary.perception import read_image


def followed(cli, name, after=lambda _: None):
    """What each of the page's commands printed."""
    Image.fromarray(tiles()).save("photo.jpg")
    page, told = (ROOT / "docs" / name).read_text(), []
    for prose, kind, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", page, re.S):
        if kind == "yaml":
            Path(re.findall(r"this as\s+`(.+?)`", prose)[-1]).write_text(block)
            continue
        for line in block.splitlines():
            # The lookout would rightly find no ground among coloured tiles.
            ran = cli(
                *shlex.split(line)[1:], *["--set", "perception.lookout="] * (" plan " in line)
            )
            assert ran.status == 0, (line, ran.out, ran.err[-300:])
            told.append(ran.out)
            after(len(told))
    return told


def test_the_page_leads_to_a_certified_stack(cli):
    for folder, seed in (("photos", 6), ("passes", 7)):
        cli("collect", folder, "--scenes", 36, "--seed", seed)
    told = followed(cli, "your-own-domain.md")
    assert "Certified at the threshold" in told[-2]
    # Coloured tiles are not the yard that was calibrated for.
    assert "execute:" in told[-1]
    assert "does not look like the one calibrated for" in told[-1]


def export_signs(truth, name):
    """A stand-in for a labelling tool and its user, who draws only the stop signs."""
    signs = {own["id"] for own in truth["categories"] if own["name"] == "stop_sign"}
    with zipfile.ZipFile(f"{name}.zip", "w") as export:
        export.writestr("classes.txt", "Stop Sign\n")
        for picture in Path("review/to_label", name, "images").iterdir():
            image, lines = truth["images"][int(picture.stem[-6:])], []
            for own in truth["annotations"]:
                if own["image_id"] == image["id"] and own["category_id"] in signs:
                    (x, y, w, h), wide, high = own["bbox"], image["width"], image["height"]
                    lines += [f"0 {(x + w / 2) / wide} {(y + h / 2) / high} {w / wide} {h / high}"]
            export.write(picture, f"images/7c1e0000-{picture.name}")
            export.writestr(f"labels/7c1e0000-{picture.stem}.txt", "\n".join(lines))


def test_the_page_leads_from_a_bag_to_a_certificate(cli, tmp_path):
    cli("collect", "site", "--scenes", 40, "--seed", 6)
    truth = json.loads(Path("site/annotations.json").read_text())
    frames = (read_image(Path("site", own["file_name"])) for own in truth["images"])
    messages = [("/front", 20 * n, bags.image(20 * n, own)) for n, own in enumerate(frames)]
    bags.write_bag(tmp_path / "drive", [messages])

    def label(step):
        for name in ("train", "calibration") * (step == 1):
            export_signs(truth, name)

    reviewed, errors, _, levels, gate, plan = followed(cli, "review.md", label)
    assert "frames: 40" in reviewed
    assert "miss_rate" in errors
    assert re.search(r"^stop_sign +\d+ ", levels, re.M)
    assert re.search(r"^car +no frame shows it", levels, re.M)
    assert "Certified at the threshold" in gate
    assert "does not look like the one calibrated for" in plan
