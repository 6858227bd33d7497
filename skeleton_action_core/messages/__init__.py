"""ROS messages as bytes, in and out."""
