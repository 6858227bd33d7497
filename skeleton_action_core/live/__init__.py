"""What the node wraps: its session, its input and its health."""
