"""Seeded episodes in CARLA, and their scores and labels from its ground truth."""
