"""Frames to people over time: the clock, bodies, histories, tracks, and which way is up."""
