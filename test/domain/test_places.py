"""The file of places and hold lines, as people and `wary mark` write it."""

import pytest

from wary.errors import BadInputError
from wary.places import Line, Place, PlaceFile, read_marks, write_mark

SIGNALS = ["traffic_light"]
THEIRS = """# The ground floor.
Places:
  Mail_Room: {x_m: 1, y_m: 2}   # by the lift
lines:
  gate: {x_m: 0, y_m: 0, yaw_deg: 0, width_m: 7, signal: Traffic Light}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_mark_moves_its_namesake_and_keeps_all_else(tmp_path, encoding):
    (file := tmp_path / "places.yaml").write_text(THEIRS.replace("\n", "\r\n"), encoding)
    assert write_mark(file, "the mail room", Place(x_m=5, y_m=6), SIGNALS)
    assert write_mark(file, "gate", Line(x_m=3, y_m=0, yaw_deg=90), SIGNALS)
    assert not write_mark(file, "no: [dock]", Place(x_m=0, y_m=0), SIGNALS)
    with pytest.raises(BadInputError, match="is a line; add --line"):
        write_mark(file, "gate", Place(x_m=0, y_m=0), SIGNALS)
    marks = read_marks(str(file), SIGNALS)
    assert (list(marks.places), marks.places["mail room"].x_m) == (["mail room", "no: [dock]"], 5)
    assert marks.lines["gate"] == Line(x_m=3, y_m=0, yaw_deg=90, width_m=7, signal="traffic_light")
    assert all(own in file.read_text() for own in ("# The ground floor.", "# by the lift"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{x_m: 0, y_m: 0}", "lines.gate.yaw_deg: this key is missing"),
        ("{x_m: 0, y_m: 0, yaw_deg: 0, signal: car}", "'car' is none of traffic_light"),
    ],
)
def test_a_bad_file_is_refused_and_never_overwritten(tmp_path, line, cause):
    (file := tmp_path / "places.yaml").write_text(text := f"lines: {{gate: {line}}}")
    with pytest.raises(BadInputError, match=cause):
        write_mark(file, "dock", Place(x_m=0, y_m=0), SIGNALS)
    assert file.read_text() == text


def test_a_running_robot_takes_a_change_but_keeps_its_lines_if_the_file_goes_bad(tmp_path, caplog):
    (file := tmp_path / "places.yaml").write_text(THEIRS)
    opened = PlaceFile(str(file), SIGNALS)
    write_mark(file, "dock", Place(x_m=0, y_m=0), SIGNALS)
    assert "dock" in opened.marks.places
    for spoil in (lambda: file.write_text("lines: ["), file.unlink):
        spoil()
        assert list(opened.marks.lines) == ["gate"]
    assert "stay as they were" in caplog.text
