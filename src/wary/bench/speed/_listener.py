"""A process that counts the frames on a topic until its input ends, then prints the count."""

import select
import sys

from sensor_msgs.msg import Image

from wary.nodes.node import SENSOR
from wary.nodes.operating.operator import Operator
from wary.profile import load_profile


def count(topic: str) -> int:
    operator, heard = Operator(load_profile().network, 0), list[int]()
    operator.node.create_subscription(
        Image, topic, lambda data: heard.append(len(data)), SENSOR, raw=True
    )
    while not select.select([sys.stdin], [], [], 0)[0]:
        operator.spin(0.05)
    operator.close()
    return len(heard)


if __name__ == "__main__":
    print(count(sys.argv[1]))
