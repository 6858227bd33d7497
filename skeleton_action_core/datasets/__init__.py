"""Labelled data: users' folders and public sets."""
