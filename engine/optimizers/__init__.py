"""How the weights move. Read `equations.py` first.

`adam.py` and `baselines.py` put the equations together, with the frameworks' options between them.
`optimizer.py` has what comes before and after every rule: the checks, clipping, weight decay and float16.
"""
