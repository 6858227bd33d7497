"""Sampling, augmentation, losses, the loop and export."""
