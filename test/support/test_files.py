"""Writing files whole, and paths that are no good."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wary.errors import BadInputError, UnavailableError
from wary.support.files import parse_json, read_text, write_json
from wary.support.resources import cache_folder


def test_a_link_and_a_pipe_are_written_through(tmp_path):
    (link := tmp_path / "link.json").symlink_to(target := tmp_path / "target.json")
    write_json(link, 1)
    assert (link.is_symlink(), target.read_text()) == (True, "1\n")
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_json(pipe, 2)
    assert os.read(reader, 9) == b"2\n"
    os.close(reader)


def test_a_json_key_that_stands_twice_is_refused():
    with pytest.raises(BadInputError, match="'sees' stands twice"):
        parse_json('{"sees": ["car"], "plan": "Go.", "sees": []}', "row")


def test_a_cache_that_cannot_be_made_names_its_variable(monkeypatch):
    monkeypatch.setenv("WARY_CACHE", "/dev/null/none")
    with pytest.raises(UnavailableError, match="set WARY_CACHE"):
        cache_folder("features")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.text("ab: #\n\u00df\u00e9\u20ac\u201c\u00b0", max_size=12).map("x {}.".format),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_a_text_reads_the_same_however_it_was_saved(tmp_path_factory, text, encoding, ending):
    data = text.replace("\n", ending).encode(encoding)
    (path := tmp_path_factory.getbasetemp() / "saved.txt").write_bytes(data)
    # A few pairs of Windows' letters are also sound UTF-8, which has the first word.
    is_also_utf8 = encoding == "cp1252" and "\ufffd" not in data.decode(errors="replace")
    assert read_text(path) == (text.encode(encoding).decode() if is_also_utf8 else text)


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0", "a: 1".encode("utf-16-le"), b"a\x81\x8d"]
)
def test_what_is_no_text_is_refused(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(BadInputError, match="not a text file"):
        read_text(tmp_path / "file")
