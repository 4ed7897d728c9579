"""Sets DDS up before ROS starts: who can discover the nodes, and room for whole frames."""

import contextlib
import fcntl
import os
import time
from pathlib import Path

from wary.errors import WaryError
from wary.profile import NetworkSettings
from wary.support.files import digest, replacing
from wary.support.resources import cache_folder

_PROFILES_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
_FILE_PREFIX, _MEMORY = "wary-dds-", Path("/dev/shm")
# The default segment is smaller than one frame, so best-effort images would be dropped.
_FRAMES_SEGMENT_BYTES = 32 << 20
_SEGMENT_BYTES = 2 << 20
_LOCKING_S = 5.0  # A lock's file is made first, and locked a moment later.

_ONLY_LOOPBACK = "<interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>"
_NO_MULTICAST = """
  <metatrafficUnicastLocatorList><locator><udpv4/></locator></metatrafficUnicastLocatorList>
  <initialPeersList>
    <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
  </initialPeersList>"""
# A node that starts late often misses the others' first reply, and then finds each of them only
# when it next announces itself: by default, up to 3 s later.
_ANNOUNCING = """<discovery_config>
  <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
</discovery_config>"""
# With no multicast, Cyclone DDS has room for ten processes, and `wary stop` would be the eleventh.
_MORE_PROCESSES = (
    "<CycloneDDS><Domain><Discovery><MaxAutoParticipantIndex>99</MaxAutoParticipantIndex>"
    "</Discovery></Domain></CycloneDDS>"
)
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
    </userTransports>
    <builtin>{discovery}</builtin>
  </rtps></participant>
</profiles>
"""


def _file_of(xml: str) -> Path:
    """In memory if need be: `wary stop` has to work on a full disk, and with no home folder."""

    def written_in(folder: Path) -> Path:
        path = folder / f"{_FILE_PREFIX}{os.getuid()}-{digest(xml)}.xml"
        if not (os.path.exists(path) and path.read_text() == xml):
            with replacing(path) as scratch:
                scratch.write_text(xml)
        return path

    try:
        return written_in(cache_folder("dds"))
    except WaryError:
        return written_in(_MEMORY)


def free_dead_segments(folder: Path = _MEMORY) -> None:
    """Fast DDS leaves an ended process's segment in memory. A living one holds its lock."""
    for lock in folder.glob(f"fastrtps_{'[0-9a-f]' * 16}_el"):
        with contextlib.suppress(OSError), lock.open("rb") as file:
            about = lock.stat()
            if about.st_uid == os.getuid() and time.time() - about.st_mtime > _LOCKING_S:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                lock.with_name(lock.name.removesuffix("_el")).unlink(missing_ok=True)
                lock.unlink()


def configure_dds(
    network: NetworkSettings, sends_frames: bool = False, shares_memory: bool = True
) -> None:
    """A Fast DDS profile of the user's own, or another middleware, gets only ROS's switches."""
    from rclpy.utilities import get_rmw_implementation_identifier

    loopback = network.discovery == "loopback"
    if os.environ.get("ROS_DISCOVERY_SERVER") and not loopback:
        # A plain client sees no topic that it does not use, and wary asks who listens.
        os.environ["ROS_SUPER_CLIENT"] = "True"
    middleware = get_rmw_implementation_identifier()
    if "cyclonedds" in middleware and _MORE_PROCESSES not in (
        own := os.getenv("CYCLONEDDS_URI", "")
    ):
        os.environ["CYCLONEDDS_URI"] = ",".join(filter(None, [_MORE_PROCESSES, own]))
    theirs = [os.environ.get(name, "") for name in _PROFILES_VARIABLES]
    if "fastrtps" not in middleware or any(
        path and not Path(path).name.startswith(_FILE_PREFIX) for path in theirs
    ):
        if loopback:
            os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_LOCALHOST_ONLY="1")
        return
    xml = _PROFILE.format(
        segment=_FRAMES_SEGMENT_BYTES if sends_frames else _SEGMENT_BYTES,
        memory="<transport_id>memory</transport_id>" * shares_memory,
        interfaces=_ONLY_LOOPBACK if loopback else "",
        discovery=_ANNOUNCING + _NO_MULTICAST * loopback,
    )
    os.environ[_PROFILES_VARIABLES[0]] = str(_file_of(xml))
    free_dead_segments()
    if loopback:
        # ROS's own LOCALHOST range would add a transport that listens on every interface.
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT"
        os.environ.pop("ROS_STATIC_PEERS", None)
