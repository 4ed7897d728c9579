"""Sets DDS up before ROS starts: who can discover the nodes, and room for whole frames."""

import os

from wary._files import digest, replacing
from wary._resources import cache_folder
from wary.profile import NetworkSettings

_PROFILES_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
# The default segment is smaller than one frame, so best-effort images would be dropped.
_FRAMES_SEGMENT_BYTES = 32 << 20
_SEGMENT_BYTES = 2 << 20

_ONLY_LOOPBACK = "<interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>"
_NO_MULTICAST = """<builtin>
  <metatrafficUnicastLocatorList><locator><udpv4/></locator></metatrafficUnicastLocatorList>
  <initialPeersList>
    <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
  </initialPeersList>
</builtin>"""
_PROFILE = """<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>memory</transport_id><type>SHM</type><segment_size>{segment}</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>network</transport_id><type>UDPv4</type>
      <maxInitialPeersRange>32</maxInitialPeersRange>{interfaces}
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="wary" is_default_profile="true"><rtps>
    <useBuiltinTransports>false</useBuiltinTransports>
    <userTransports>
      {memory}<transport_id>network</transport_id>
    </userTransports>{discovery}
  </rtps></participant>
</profiles>
"""


def configure_dds(
    network: NetworkSettings, sends_frames: bool = False, shares_memory: bool = True
) -> None:
    """A Fast DDS profile of the user's own, or another middleware, gets only ROS's switches."""
    from rclpy.utilities import get_rmw_implementation_identifier

    loopback = network.discovery == "loopback"
    folder = cache_folder("dds")
    theirs = [os.environ.get(name, "") for name in _PROFILES_VARIABLES]
    if "fastrtps" not in get_rmw_implementation_identifier() or any(
        path and not path.startswith(str(folder)) for path in theirs
    ):
        if loopback:
            os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_LOCALHOST_ONLY="1")
        return
    xml = _PROFILE.format(
        segment=_FRAMES_SEGMENT_BYTES if sends_frames else _SEGMENT_BYTES,
        memory="<transport_id>memory</transport_id>" * shares_memory,
        interfaces=_ONLY_LOOPBACK if loopback else "",
        discovery=_NO_MULTICAST if loopback else "",
    )
    path = folder / f"{digest(xml)}.xml"
    with replacing(path) as scratch:
        scratch.write_text(xml)
    os.environ[_PROFILES_VARIABLES[0]] = str(path)
    if loopback:
        # ROS's own LOCALHOST range would add a transport that listens on every interface.
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT"
        os.environ.pop("ROS_STATIC_PEERS", None)
