"""Labelled frames from CARLA, as a COCO folder."""

import math
from contextlib import ExitStack, closing
from pathlib import Path

from sensor_msgs.msg import Image
from tqdm import tqdm

from wary.errors import BadInputError
from wary.nodes.carla.bridge import Bridge
from wary.nodes.node import NEWEST_WHOLE
from wary.nodes.operating.operator import Operator
from wary.perception.camera.encodings import frame_of
from wary.profile import Profile
from wary.records.coco_writer import CocoWriter
from wary.records.from_ros import seconds
from wary.sim.carla.labels import labels_of
from wary.sim.collect import CLASSES

_WAIT_S = 30.0
# The lamp in the picture and the light's state come apart, so the state has to have held a while.
_STEADY_S = 0.4


def collect_in_carla(out: Path, scenes: int, seed: int, profile: Profile, with_looks: bool) -> None:
    if scenes < 1 or with_looks:
        raise BadInputError("in CARLA, give one scene or more, and no --looks")
    writer, mount = CocoWriter(out, CLASSES), profile.camera
    with closing(Operator(profile.network, _WAIT_S)) as operator, ExitStack() as exits:
        bridge = Bridge(operator, profile)
        bridge.hold_vehicle()
        bridge.keep("picture", Image, profile.topics.image, NEWEST_WHOLE)
        operator.spin_until(lambda: "picture" in bridge.latest, _WAIT_S, "CARLA's front camera")
        size_px = bridge.latest["picture"].width, bridge.latest["picture"].height
        topic = exits.enter_context(bridge.semantic_camera(*size_px))
        bridge.keep("semantic", Image, topic, NEWEST_WHOLE)

        def has_both_after(time_s: float) -> bool:
            images = [bridge.latest.get(name) for name in ("picture", "semantic")]
            return all(image and seconds(image.header.stamp) > time_s for image in images)

        def wait_for_pictures() -> None:
            after_s = bridge.now_s + _STEADY_S
            operator.spin_until(lambda: has_both_after(after_s), _WAIT_S, "CARLA's semantic camera")

        try:
            for number in tqdm(range(scenes), desc="collecting", unit="scene"):
                episode = bridge.stage(seed, number)
                while True:
                    light = bridge.light
                    wait_for_pictures()
                    picture, semantic = (
                        frame_of(bridge.latest[n], n) for n in ("picture", "semantic")
                    )
                    wait_for_pictures()
                    if light == bridge.light:
                        break
                camera = bridge.axle.then(mount.ahead_m, 0.0)
                signs = list(episode.stop_signs)
                labels = labels_of(semantic, camera, mount.field_of_view_deg, light, signs)
                writer.add(picture, f"{bridge.latest['map'].map_name}-{episode.junction}", labels)
        finally:
            if writer.images:
                writer.finish(
                    description="Labelled from CARLA's ground truth",
                    exhaustive=[*CLASSES, "cyclist"],
                )
            bridge.clear(math.inf)
