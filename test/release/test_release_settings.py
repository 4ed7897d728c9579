"""The keys, shipped names and environment variables of 0.1 still mean something."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from common import DOMAIN, json_lines, scene, tiles, wary
from release.surface import STORED, keys_of, offered
from wary.command import Leg
from wary.domain import Domain, load_domain
from wary.errors import WaryError
from wary.planning import Planner
from wary.profile import Profile, load_profile

SHIPPED = offered("shipped")


def shipped(kind):
    return [key.split()[1] for key in SHIPPED if key.startswith(kind)]


@pytest.mark.parametrize(("snapshot", "kind"), [("profile_keys", Profile), ("domain_keys", Domain)])
def test_every_key_and_choice_is_still_known(snapshot, kind):
    then, now = offered(snapshot), keys_of(kind)
    assert then.keys() - now.keys() == set()
    assert [key for key in then if now[key] and not set(then[key]) <= set(now[key])] == []


@pytest.mark.parametrize("name", shipped("profile"))
def test_a_shipped_profile_keeps_its_topics(name):
    gained = {"scan": "scan"} if name in ("sim", "indoor") else {}  # The simulated robot's lidar.
    assert (SHIPPED[f"profile {name}"] | gained).items() <= load_profile(
        name
    ).topics.model_dump().items()


@pytest.mark.parametrize("name", shipped("domain"))
def test_a_shipped_domain_keeps_its_names(name):
    domain = load_domain(name)
    for key, names in SHIPPED[f"domain {name}"].items():
        assert set(names) <= set(getattr(domain, key))


@pytest.mark.parametrize("name", [*shipped("scenario"), "stored"])
def test_a_scenario_opens(cli, name):
    name = STORED / "scenario.yaml" if name == "stored" else name
    ran = cli("doctor", "sim", "--quick", "--json", "--set", f"sim.scenario={name}")
    files = next(row for row in json_lines(ran.out) if row["subject"] == "files")
    assert files["ok"], files


def test_wary_nusmv_python_names_the_second_checker(monkeypatch, tmp_path):
    python = tmp_path / "python"
    python.write_text(f"#!/bin/sh\ntouch '{tmp_path}/started'\n")
    python.chmod(0o700)
    monkeypatch.setenv("WARY_NUSMV_PYTHON", str(python))
    wary("verify", "Go straight.", "--checker", "nusmv")  # Its own process: the checker is kept.
    assert (tmp_path / "started").exists()


def test_wary_api_key_goes_to_the_server(monkeypatch):
    heard = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.headers["Authorization"])
            self.send_error(401)

        do_POST = do_GET

    monkeypatch.setenv("WARY_API_KEY", "made-up")
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        profile = load_profile("server", {"planner.server.url": url})
        try:
            with pytest.raises(WaryError):
                Planner(DOMAIN, profile).plan(tiles(), scene(), Leg("move_forward"))
        finally:
            server.shutdown()
    assert set(heard) == {"Bearer made-up"}
