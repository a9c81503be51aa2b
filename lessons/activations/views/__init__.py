"""A module for each view, and the drawing parts that the views share."""
