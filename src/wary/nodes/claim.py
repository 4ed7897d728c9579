"""Keeps a second stack out of a namespace on this computer."""

import os
import socket

from wary.errors import BadInputError
from wary.profile import Profile
from wary.support.files import digest


def claim(profile: Profile, node: str) -> socket.socket:
    """It holds until the socket is closed or the process ends, however that happens."""
    namespace = profile.network.namespace.strip("/")
    place = digest([os.environ.get("ROS_DOMAIN_ID") or "0", namespace, node])
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(f"\0wary-{place}")
    except OSError as error:
        lock.close()
        raise BadInputError(
            f"a {node} node runs in /{namespace} already; end it, or set network.namespace"
        ) from error
    return lock


def check_unclaimed(profile: Profile) -> None:
    """Before a stack starts, so that none of its nodes joins one that runs."""
    for node in profile.nodes:
        claim(profile, node).close()
