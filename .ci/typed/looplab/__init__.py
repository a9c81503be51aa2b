"""mypy ignores the `__path__` in looplab.py, so it finds the package through the links in this folder."""
