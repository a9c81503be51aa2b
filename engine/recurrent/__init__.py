"""Recurrent layers. Read `equations.py` first.

`rnn.py` repeats a plain RNN's step through time, forwards and backwards. `lstm.py` and `backprop.py` do the
same for an LSTM. You can skip `tape.py`, which stores each step's values, and `arguments.py`, the checks.
"""
