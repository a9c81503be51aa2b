"""The home page: a diagram of the training loop, buttons to start with, and the student's progress."""
