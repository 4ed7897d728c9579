"""The camera node: publishes the frames of `camera.source`."""

import itertools
import math
import threading
import time
from collections.abc import Iterator

from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from wary.errors import WaryError
from wary.nodes.node import RELIABLE, WaryNode
from wary.nodes.to_ros import camera_info_message, image_message
from wary.perception.camera.sources import frames_of, is_live
from wary.profile import Profile
from wary.support.images import Frame

_REOPEN_S = 1.0


class CameraNode(WaryNode):
    def __init__(self, profile: Profile) -> None:
        frames = frames_of(profile.camera)
        first = next(frames)
        super().__init__("camera", profile)
        self._problem = ""
        self._closing = threading.Event()
        # A reliable publisher suits subscribers of both kinds.
        self._images = self.ros.create_publisher(Image, profile.topics.image, 1)
        self._infos = self.ros.create_publisher(CameraInfo, profile.topics.camera_info, RELIABLE)
        threading.Thread(
            target=self._run, args=[itertools.chain([first], frames)], daemon=True
        ).start()

    def problem(self) -> str:
        return self._problem

    def close(self) -> None:
        self._closing.set()

    def _run(self, frames: Iterator[Frame]) -> None:
        settings = self.profile.camera
        live = is_live(settings.source)
        # A recording that is played once waits for someone to see it.
        while not (live or settings.loop or self._images.get_subscription_count()):
            time.sleep(0.1)
        while True:
            try:
                self._play(frames, 0.0 if live else 1 / settings.rate_hz)
                self._problem = (
                    "" if settings.loop and not live else "The camera's source has ended."
                )
            except WaryError as error:
                if str(error) != self._problem:
                    self.log.error(str(error))
                self._problem = str(error)
            if not (live or settings.loop) or self._closing.wait(_REOPEN_S if self._problem else 0):
                return
            frames = frames_of(settings)

    def _play(self, frames: Iterator[Frame], period_s: float) -> None:
        for frame in frames:
            started_s = time.monotonic()
            self._problem = ""
            self._publish(frame)
            if self._closing.wait(max(period_s - (time.monotonic() - started_s), 0)):
                return

    def _publish(self, frame: Frame) -> None:
        header = Header(stamp=self.stamp(), frame_id="camera_optical")
        height, width = frame.shape[:2]
        focal_px = width / 2 / math.tan(math.radians(self.profile.camera.field_of_view_deg) / 2)
        k = [focal_px, 0.0, width / 2, 0.0, focal_px, height / 2, 0.0, 0.0, 1.0]
        self._infos.publish(camera_info_message(header, width, height, k))
        self._images.publish(image_message(frame, header))
