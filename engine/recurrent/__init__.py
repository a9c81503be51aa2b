"""Recurrent layers. Read `equations.py` first.

`lstm.py` repeats the step through time, and `backprop.py` goes back through it. You can skip `tape.py`,
which stores each step's values, and `arguments.py`, which has the checks.
"""
