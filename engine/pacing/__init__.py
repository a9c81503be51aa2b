"""Slowing a training loop down on purpose. Read `equations.py` first.

`timers.py` names the hooks and the modes, and `listener.py` does the sleeping.
"""
