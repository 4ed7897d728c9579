"""A rebuild's stages, of which only the quickest runs here."""

import pytest

from common import data


@pytest.mark.long
def test_one_stage_is_made_once_and_nothing_is_put_in_place(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("WARY_CACHE", str(tmp_path / "cache"))
    rebuild = ["rebuild", data("mm_iglu").parent, "--out", "made", "--only"]
    ran = cli(*rebuild, "everything")
    assert (ran.status, "command reader" in ran.err) == (2, True)
    assert cli(*rebuild, "block world's clarifier").status == 0
    (draft,) = tmp_path.rglob("*.safetensors")
    made_ns = draft.stat().st_mtime_ns
    assert cli(*rebuild, "block world's clarifier").status == 0
    assert (draft.stat().st_mtime_ns, (tmp_path / "made").exists()) == (made_ns, False)
