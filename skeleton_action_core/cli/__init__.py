"""The skeleton-action command."""
