"""The operator's web page and its server. It needs no ROS."""
