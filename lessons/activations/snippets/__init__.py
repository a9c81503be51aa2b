"""The code that the Code tab shows."""
