"""The executor without ROS: it takes an approved plan by its id, and gives a velocity each tick."""

from collections.abc import Callable

from wary.domain import Domain
from wary.geometry import STILL
from wary.motion._approvals import Approvals
from wary.motion.follower import Follower, Progress
from wary.motion.surroundings import Surroundings
from wary.profile import Profile
from wary.scene import Scene


class Executor:
    """All times are ROS time."""

    follower_type = Follower

    def __init__(self, domain: Domain, profile: Profile, now_s: float) -> None:
        self._domain, self._profile = domain, profile
        self.approvals = Approvals(domain, profile.executor.max_plan_age_s, now_s)
        self.around = Surroundings(domain, profile)
        self._follower: Follower | None = None

    @property
    def is_following(self) -> bool:
        return self._follower is not None

    def see(self, scene: Scene, now_s: float) -> None:
        if self.around.see(scene, now_s) and self._follower:
            self._follower.see(scene)

    def start(self, plan_id: str, now_s: float) -> Progress:
        self.end()
        judgement = self.approvals.take(plan_id, now_s)
        if isinstance(judgement, str):
            return Progress(STILL, judgement, "refused")
        self._follower = self.follower_type(self._domain, self._profile, judgement, self.around)
        self._follower.see(self.around.scene)
        return self.tick(now_s)

    def reply_taker(self) -> Callable[[str], None]:
        """Takes why a service failed, or nothing. It is for this plan, however late it comes."""
        return self._follower.hear_reply if self._follower else lambda _: None

    def pause(self, status: str) -> Progress:
        """The plan goes on from a standstill with the next tick."""
        return self._follower.stand(status) if self._follower else Progress(STILL, status)

    def end(self) -> None:
        self._follower = None

    def tick(self, now_s: float) -> Progress:
        if self._follower is None:
            return Progress(STILL, "Idle.")
        progress = self._follower.tick(now_s)
        if progress.outcome:
            self.end()
        return progress
