"""A text classifier, and the loop that trains it. Read `equations.py` first.

`encoders.py` turns a batch into features, `classifier.py` puts the layers together, and `loop.py` trains
them. `design.py` checks the choices that describe a classifier.
"""
