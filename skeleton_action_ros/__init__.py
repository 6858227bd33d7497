"""The ROS 2 nodes: parameters in, bytes to the core, bytes out."""
