"""The console in a real browser, with the simulated robot behind it."""

import contextlib
import os
import shutil
from types import SimpleNamespace

from nav_msgs.msg import Odometry
from playwright.sync_api import expect, sync_playwright
from std_msgs.msg import String

from graph import Graph, sets, until
from wary.console.access import with_token
from wary.nodes.node import LATCHED

expect.set_options(timeout=60_000)


@contextlib.contextmanager
def console_of(scenario, folder, *options):
    with Graph() as graph, sync_playwright() as playwright:
        addresses = graph.listen(String, "wary/console", LATCHED)
        settings = sets(f"records.folder={folder / 'records'}", "topics.clock=clock")
        process = graph.start("up", "sim", "--scenario", scenario, *options, *settings)
        address = until(lambda: addresses)[0].data
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, errors = browser.new_page(viewport={"width": 1280, "height": 960}), []
        page.on("pageerror", errors.append)
        page.on(
            "request", lambda request: request.url.startswith(address) or errors.append(request.url)
        )
        page.goto(with_token(address))
        yield SimpleNamespace(
            process=process,
            address=address,
            page=page,
            records=folder / "records",
            odometry=graph.listen(Odometry, "odom"),
        )
        browser.close()
    assert errors == []


def speed_mps(stack):
    return stack.odometry[-1].twist.twist.linear.x


def is_moving(stack):
    return bool(speed_mps(stack) or stack.odometry[-1].twist.twist.angular.z)


def say(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")


def keep_picture(page, name):
    """For the README: set WARY_SCREENSHOTS to a folder."""
    if folder := os.environ.get("WARY_SCREENSHOTS"):
        for size, width, height in (("phone", 390, 844), ("laptop", 1280, 960)):
            page.set_viewport_size({"width": width, "height": height})
            page.screenshot(path=f"{folder}/{name}-{size}.png")
