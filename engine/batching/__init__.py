"""Which texts share a batch. Read `equations.py` first.

`epoch.py` adds the shuffling. `sampler.py` and `batch_sampler.py` are the two public samplers, and
`edges.py` searches for the best edges. `packing.py` has the other way to avoid padding, which joins texts.
"""
