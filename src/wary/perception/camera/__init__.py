"""Frames from devices, streams, files and bags, and from ROS image messages."""
