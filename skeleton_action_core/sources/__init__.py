"""Trackers, recordings and data sets, as frames."""
