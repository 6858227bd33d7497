"""From frames to labels and events."""
