"""The street as time passes: its lights, its traffic and the robot. Nothing is drawn here."""

from collections import Counter

import shapely

from wary.geometry import Velocity
from wary.sim._traffic import Traffic
from wary.sim.layout import sites_of
from wary.sim.robot import Robot
from wary.sim.scenario import OtherLight, Scenario
from wary.sim.things import PEOPLE, Thing, things_at

STEP_S = 0.05
_FLASH_S = 1.0


class Street:
    """`called` lists the services that the robot has called."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.sites, self.robot = scenario, sites_of(scenario), Robot(scenario)
        self._traffic = [
            Traffic(site, self.robot, list(things_at(number, self.sites, scenario.is_indoors)))
            for number, site in enumerate(self.sites)
        ]
        self.things = [thing for traffic in self._traffic for thing in traffic.things]
        counts = Counter[str]()
        for thing in self.things:
            counts[stem := "person" if thing.kind in PEOPLE else thing.kind] += 1
            thing.name = f"{stem}_{counts[stem]}"
        self.solids = [thing for thing in self.things if thing.is_solid]
        self._footprints = {thing: (thing.pose, thing.footprint()) for thing in self.solids}
        self.time_s, self.begun = 0.0, 0
        self.called: list[str] = []

    def begin(self) -> None:
        """Start the first junction's clock; until then, the street waits for the robot."""
        self.begun = max(self.begun, 1)

    def command(self, velocity: Velocity) -> None:
        self.begin()
        self.robot.command(velocity, self.time_s)

    def step(self, duration_s: float) -> None:
        self.time_s += duration_s
        robot, since_s = self.robot, self._traffic[0].time_s
        robot.step(duration_s, self.time_s)
        if 0 < self.begun < len(self.sites):
            last = self.sites[self.begun - 1]
            past_m, aside_m = last.exit.sees(robot.pose.x_m, robot.pose.y_m)
            self.begun += past_m > 0 and abs(aside_m) < 2 * last.spec.lane_m
        for traffic in self._traffic[: self.begun]:
            traffic.step(duration_s)
        robot.mislead(since_s, self._traffic[0].time_s)

    def colour(self, site: int) -> str | None:
        return self.sites[site].colour(self._traffic[site].time_s)

    def is_hidden(self, site: int) -> bool:
        signal = self.sites[site].spec.signal
        return signal.fails == "hidden" and self._traffic[site].time_s >= signal.fails_at_s

    def lamp_of(self, light: Thing) -> str:
        """The colour that is lit at this instant, or `dark`."""
        ours = self.colour(light.site) or "dark"
        shows = "ours"
        if isinstance(spec := light.spec, OtherLight):
            shows = spec.shows if self._traffic[light.site].time_s >= spec.from_s else "dark"
        if shows == "opposite":
            ours = {"red": "green", "dark": "dark"}.get(ours, "red")
        elif shows != "ours":
            return shows
        is_off = ours.startswith("flashing") and self.time_s % _FLASH_S >= _FLASH_S / 2
        return "dark" if is_off else ours.removeprefix("flashing_")

    def footprints(self) -> list[shapely.Polygon]:
        """Of the `solids`, in their order."""
        for thing, (pose, _) in self._footprints.items():
            if pose is not thing.pose:
                self._footprints[thing] = thing.pose, thing.footprint()
        return [footprint for _, footprint in self._footprints.values()]

    def gaps_m(self) -> dict[Thing, float]:
        gaps_m = shapely.distance(self.robot.outline(), self.footprints()) if self.solids else ()
        return dict(zip(self.solids, map(float, gaps_m), strict=True))
