"""Trackers and recordings, read as frames."""
