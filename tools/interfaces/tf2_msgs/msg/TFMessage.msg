# The same field as in ROS's own package, so the two have one type hash.
geometry_msgs/TransformStamped[] transforms
