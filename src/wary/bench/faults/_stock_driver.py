"""A stand-in for a camera's driver, as a process: it passes frames on from one topic to another.

It publishes reliably, through a shared-memory segment of Fast DDS's stock size.
"""

import os
import sys
import tempfile

import rclpy
from sensor_msgs.msg import Image

# Stock but for the transports' reach, which is this computer alone.
_PROFILE = """<profiles xmlns="http://www.eprosima.com"><transport_descriptors>
<transport_descriptor><transport_id>shm</transport_id><type>SHM</type></transport_descriptor>
<transport_descriptor><transport_id>udp</transport_id><type>UDPv4</type>
<maxInitialPeersRange>32</maxInitialPeersRange>
<interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList></transport_descriptor>
</transport_descriptors><participant profile_name="stock" is_default_profile="true"><rtps>
<useBuiltinTransports>false</useBuiltinTransports>
<userTransports><transport_id>shm</transport_id><transport_id>udp</transport_id></userTransports>
<builtin><metatrafficUnicastLocatorList><locator><udpv4/></locator></metatrafficUnicastLocatorList>
<initialPeersList><locator><udpv4><address>127.0.0.1</address></udpv4></locator></initialPeersList>
</builtin></rtps></participant></profiles>"""


def _pass_on(source: str, target: str) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".xml") as file:
        print(_PROFILE, file=file, flush=True)
        os.environ["FASTRTPS_DEFAULT_PROFILES_FILE"] = file.name
        rclpy.init(args=[])
        node = rclpy.create_node(f"stock_driver_{os.getpid()}")
    frames = node.create_publisher(Image, target, 10)
    node.create_subscription(Image, source, frames.publish, 10, raw=True)
    rclpy.spin(node)


if __name__ == "__main__":
    _pass_on(*sys.argv[1:])
