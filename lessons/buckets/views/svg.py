"""Writing hundreds of shapes at once, for the figures that are drawn as SVG."""

import numpy as np

from looplab.engine.checks import Floats, Ints


def each(template: str, *columns: Ints | Floats) -> str:
    """`template` once for each row of `columns`. One `%` for them all is far quicker than a loop."""
    return (template * len(columns[0])) % tuple(np.array(columns).T.ravel().tolist())
