"""A module for each tab. Its `draw` reads the visitor's runs, and a pure function makes the scene."""
