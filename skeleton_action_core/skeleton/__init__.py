"""Layouts, frames, and each person's history of poses."""
