"""mypy and import-linter ignore the `__path__` in looplab.py, and find the package through these links."""
