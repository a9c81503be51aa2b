"""The pacing lesson: sleep for a fixed time, or until a fixed time has passed."""
