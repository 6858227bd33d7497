"""The model folder: read, check, write."""
