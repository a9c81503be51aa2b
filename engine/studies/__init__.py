"""Maths that only the lessons need: test surfaces, sweeps and worked set-ups. Not public."""
