"""Follows docs/your-own-domain.md, with the simulator's frames as the user's photographs."""

import re
import shlex

from PIL import Image

from common import ROOT, tiles


def test_the_page_leads_to_a_certified_stack(cli, tmp_path):
    for folder, seed in (("photos", 6), ("passes", 7)):
        cli("collect", folder, "--scenes", 36, "--seed", seed)
    Image.fromarray(tiles()).save("photo.jpg")
    page, told = (ROOT / "docs/your-own-domain.md").read_text(), []
    for prose, kind, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", page, re.S):
        if kind == "yaml":
            (tmp_path / re.findall(r"this as\s+`(.+?)`", prose)[-1]).write_text(block)
            continue
        for line in block.splitlines():
            # The lookout would rightly find no ground among coloured tiles.
            ran = cli(
                *shlex.split(line)[1:], *["--set", "perception.lookout="] * (" plan " in line)
            )
            assert ran.status == 0, (line, ran.out, ran.err[-300:])
            told.append(ran.out)
    assert "Certified at the threshold" in told[-2]
    # Coloured tiles are not the yard that was calibrated for.
    assert "execute:" in told[-1]
    assert "does not look like the one calibrated for" in told[-1]
