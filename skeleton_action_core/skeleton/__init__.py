"""Frames, layouts, joints by name, and resampling by time."""
