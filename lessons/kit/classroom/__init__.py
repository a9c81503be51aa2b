"""Experiments, progress, rooms, sharing and handouts."""
