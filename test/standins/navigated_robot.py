"""The stand-in robot with the stand-in Nav2, and no ROS between them."""

import numpy as np

from standins.nav2 import Nav2
from standins.robot import Robot
from wary.geometry import Pose, Velocity
from wary.motion.nav2.navigator import Goal, GoalState, Navigator

ORIGIN = Pose(20.0, -7.0, 2.0)
SETTINGS = {"topics__scan": "scan", "executor__reverse_mps": 0.15, "route__frame": "map"}
SETTINGS |= {"executor__half_width_m": 0.3, "executor__max_wait_s": 60}


def on_map(x_m, y_m, yaw_rad=0.0):
    """From where the robot starts."""
    return ORIGIN.then(x_m, y_m, yaw_rad)


class NavigatedRobot(Robot):
    """It is the executor's link to Nav2. `origin` is what the localiser makes of the odometry."""

    allowance_s = 10.0

    def __init__(self, things, has_nav2=True, **settings):
        super().__init__(things, **SETTINGS | settings)
        self.nav2, self.origin, self.is_alive, self.wishes = Nav2(), ORIGIN, True, []
        self.navigator = Navigator(self, ["navigate_to_pose"])
        self.executor.navigator = self.navigator if has_nav2 else None
        self.odometry = self._step
        self._step()

    def is_ready(self):
        return self.is_alive

    def send(self, key, pose):
        self.nav2.accept(key, tuple(vars(pose).values()), self.time_s)

    def cancel(self, goal):
        self.nav2.cancel(goal.key)

    def be_patient(self, is_patient):
        self.nav2.allowance_s = np.inf if is_patient else self.allowance_s

    def outside_goal(self, x_m, y_m):
        self.send(key := f"{len(self.nav2.goals):032}", on_map(x_m, y_m))
        self._step()
        return key

    def guard(self, x_m, y_m):
        self.hear_scan()
        self.executor.see(self.scene(), self.time_s)
        self.progress = self.executor.start(self.outside_goal(x_m, y_m), self.time_s)
        return self

    def _obstacles(self):
        ranges_m = self.scan().ranges_m
        angles_rad = np.linspace(-np.pi, np.pi, len(ranges_m), endpoint=False)[ranges_m < 2.5]
        beams = np.column_stack([np.cos(angles_rad), np.sin(angles_rad)])
        return self.origin.after(self.pose).place(beams * ranges_m[ranges_m < 2.5, None])

    def _step(self):
        now_s, nav2, navigator = self.time_s, self.nav2, self.navigator
        if self.origin:
            self.executor.world.bearings.localise(self.origin, now_s)
        if self.is_alive and self.origin:
            pose = tuple(vars(self.origin.after(self.pose)).values())
            if velocity := nav2.step(pose, self._obstacles, now_s):
                navigator.hear_velocity(Velocity(*velocity), now_s)
            self.wishes.append(Velocity(*velocity or ()))
            if nav2.new_path is not None:
                navigator.hear_path(nav2.new_path, now_s)
            goals = [
                Goal(g.key, "navigate_to_pose", GoalState(g.state), g.began_s) for g in nav2.goals
            ]
            navigator.hear_goals("navigate_to_pose", goals)
            navigator.tend(now_s)
        return self.pose
