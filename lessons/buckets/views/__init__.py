"""A module for each tab, and the drawing parts that they share."""
