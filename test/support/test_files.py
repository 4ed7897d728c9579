"""Writing files whole, and paths that are no good."""

import os

import pytest

from wary.errors import BadInputError, UnavailableError
from wary.support.files import parse_json, write_json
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
