"""RViz and Foxglove, set up for one robot's names."""

from wary.nodes.processes import Process
from wary.profile import Profile
from wary.support.files import read_text
from wary.support.resources import shipped


def _resolved(profile: Profile, topic: str) -> str:
    parts = [] if topic.startswith("/") else [profile.network.namespace]
    return "/" + "/".join(filter(None, (own.strip("/") for own in (*parts, topic))))


def _fixed_frame(profile: Profile) -> str:
    return profile.route.frame or ("map" if profile.route.source == "map" else "odom")


def rviz_process(profile: Profile) -> Process:
    """Its layout's topics are relative. CARLA's bridge has one tree for all its vehicles."""
    topics, namespace = profile.topics, profile.network.namespace.lstrip("/")
    remaps = {"__ns": f"/{namespace}", "odom": topics.odometry, "plan": profile.nav2.path}
    remaps |= {"scan": topics.scan} if topics.scan else {}
    if topics.tf and profile.base.dialect != "carla":
        remaps |= {"/tf": topics.tf, "/tf_static": f"{topics.tf}_static"}
    rules = [part for name, to in remaps.items() for part in ("-r", f"{name}:={to}")]
    rules += ["-p", f"use_sim_time:={str(profile.network.clock == 'sim').lower()}"]
    layout = ["-d", str(shipped("config", "wary.rviz")), "-f", _fixed_frame(profile)]
    return Process("rviz", ("rviz2", *layout, "--ros-args", *rules), may_respawn=False)


def foxglove_layout(profile: Profile) -> str:
    """Foxglove has no relative names."""
    text = read_text(shipped("config", "foxglove.json"))
    names = {"/wary/": _resolved(profile, "wary") + "/", '/map"': _resolved(profile, "map") + '"'}
    names['/plan"'] = _resolved(profile, profile.nav2.path) + '"'
    names['/scan"'] = _resolved(profile, profile.topics.scan or "scan") + '"'
    for plain, own in names.items():
        text = text.replace(f'"{plain}', f'"{own}')
    return text.replace('"followTf": "odom"', f'"followTf": "{_fixed_frame(profile)}"')
