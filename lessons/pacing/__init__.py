"""The pacing lesson: sleep for a time, or until it."""
