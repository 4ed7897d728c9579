"""A record of each mission: a rosbag2 in MCAP, and what was in force. Reading needs no ROS."""
