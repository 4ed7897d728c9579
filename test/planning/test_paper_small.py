"""The small model that plans from picture and command alone, by itself and as a second opinion."""

import numpy as np
import pytest
from PIL import Image

from common import DOMAIN, PROFILE, data, json_lines, scene
from wary.command import Leg
from wary.errors import BadInputError
from wary.gate.certificate import certified_parts
from wary.perception import read_image
from wary.planning.opinions import Opinions
from wary.profile import load_profile, with_overrides
from wary.refine.pool import held_out_groups
from wary.support.schema import check_made_for
from wary.training.coco import read_coco

ADAPTER = load_profile("paper_small").planner.adapter
AHEAD = Leg("move_forward", "traffic_light")


@pytest.fixture(scope="module")
def unseen():
    """A frame of each colour from the groups that it did not learn from."""
    frames = read_coco([data("carla")], DOMAIN)
    held_out = held_out_groups(frame.group for frame in frames)

    def showing(fact):
        return next(
            frame.path
            for frame in frames
            if frame.group in held_out
            and [n for n, on in frame.truth(DOMAIN).items() if on] == [fact]
        )

    return {fact: showing(f"{fact}_light") for fact in ("red", "green")}


def test_the_plan_is_the_models_own_whatever_the_outcome(cli, unseen):
    Image.fromarray(np.zeros((240, 320, 3), np.uint8)).save("dark.png")
    command = ["--command", AHEAD.in_words(DOMAIN), "--json", "--no-picture"]
    ran = cli("plan", *unseen.values(), "dark.png", "--profile", "paper_small", *command)
    red, green, dark = json_lines(ran.out)
    assert (red["actions"], green["actions"]) == (["wait", "move_forward"], ["move_forward"])
    assert (dark["outcome"], dark["actions"][-1:]) == ("look_again", ["move_forward"])


def test_a_red_light_that_perception_has_missed_holds_the_robot_back(unseen):
    settings = PROFILE.planner.model_copy(update={"second_opinion": ADAPTER})
    opinions = Opinions(DOMAIN, settings, None)
    red, green = (read_image(path) for path in unseen.values())
    said, is_opposed = opinions.of(red, scene("green_light"), AHEAD)
    assert (is_opposed, "Wait for the light" in said) == (True, True)
    assert opinions.of(green, scene("green_light"), AHEAD)[1] is False
    assert opinions.of(green, scene("red_light"), AHEAD) == ("", False)


def test_a_certificate_holds_only_with_its_own_opinions():
    other = with_overrides(PROFILE, {"planner.second_opinion": ADAPTER})
    with pytest.raises(BadInputError, match="opinions"):
        check_made_for(certified_parts(DOMAIN, PROFILE), certified_parts(DOMAIN, other), "", "")
