"""Skeleton action recognition without ROS: bytes, frames, windows, scores, decisions."""
