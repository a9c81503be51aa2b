"""The home page: the loop, a way in, and what has been done."""
