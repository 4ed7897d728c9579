"""The ROS 2 nodes: each converts messages and calls the library. docs/ros.md lists their topics."""

from wary.nodes.processes import Process, processes_of

__all__ = ["Process", "processes_of"]
