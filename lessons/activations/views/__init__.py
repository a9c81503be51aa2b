"""A module for each tab, and the drawing parts that the tabs share."""
