"""The two views, `timeline` and `loop`, and their parts."""
