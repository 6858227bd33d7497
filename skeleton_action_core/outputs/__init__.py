"""Results and frames as bytes: topics, markers, bags and replayed trackers."""
