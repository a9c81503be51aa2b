"""The train page: all five parts at work on a real text classifier."""
