"""Activation functions. Read `equations.py` first. `functions.py` gives them their names and their checks."""

from looplab.engine.activations.functions import GELU, SILU

__all__ = ["GELU", "SILU"]
