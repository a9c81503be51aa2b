"""The Adam lesson."""
