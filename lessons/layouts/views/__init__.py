"""A module for each tab, and the parts that they share."""
