"""A module for each view. Its `draw` reads the visitor's runs, and a pure function makes the scene."""
