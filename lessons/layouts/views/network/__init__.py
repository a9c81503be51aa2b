"""The whole text CNN as one connected picture, the arithmetic of its values, and its parameters."""
