"""Editors, mypy and import-linter ignore the `__path__` in looplab.py, so they read these links."""
