"""The training data of the shipped models."""
