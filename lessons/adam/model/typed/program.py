"""Trees as one list of numpy operations, in which a part that occurs twice is worked out once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from looplab.lessons.adam.model.typed.tree import OPERATIONS, Node, constant_value, number

# How many additions take as long as one operation. Those that are not listed count as `_DEAR`.
_CHEAP = {"+": 1, "-": 1, "*": 1, "negative": 1, "abs": 1, "/": 2, "min": 2, "max": 2, "relu": 2, "sign": 2}
_DEAR = 40

# An operation, the slots of its one or two operands, and the slot of its result.
_Step = tuple[Callable[..., Any], int, int | None, int]


class Program:
    """Call it with x and y, float64 numbers or arrays, for the value of each tree."""

    def __init__(self, *trees: Node) -> None:
        self._start: list[Any] = [None, None]  # each slot's first value; only the constants have one
        self._slots = {Node("x"): 0, Node("y"): 1}
        self._steps: list[_Step] = []
        self.cost = 0  # of one call, in additions
        self._results = [self._slot(tree) for tree in trees]
        self._reuse_slots()
        del self._slots

    def __call__(self, x: Any, y: Any) -> list[Any]:
        values = self._start.copy()
        values[0], values[1] = x, y
        for operation, a, b, result in self._steps:
            values[result] = operation(values[a]) if b is None else operation(values[a], values[b])
        return [values[slot] for slot in self._results]

    def _slot(self, node: Node) -> int:
        if node not in self._slots:
            if varies := bool(node.axes):
                is_square = node.kind == "^" and node.parts[1] == number(2.0)  # quicker as a product
                kind, parts = ("*", node.parts[:1] * 2) if is_square else (node.kind, node.parts)
                a, *b = map(self._slot, parts)
                self._steps.append((OPERATIONS[kind], a, b[0] if b else None, len(self._start)))
                self.cost += _CHEAP.get(kind, _DEAR)
            self._slots[node] = len(self._start)
            self._start.append(None if varies else np.float64(constant_value(node)))
        return self._slots[node]

    def _reuse_slots(self) -> None:
        """A result overwrites one that is no longer needed, so few arrays are in memory at once."""
        last_use = {slot: at for at, (_, a, b, _) in enumerate(self._steps) for slot in (a, b)}
        moved: dict[int, int] = {}
        free: list[int] = []
        for at, (operation, a, b, result) in enumerate(self._steps):
            done = {slot for slot in (a, b) if slot is not None and last_use[slot] == at}
            free += [moved[slot] for slot in done if slot in moved and slot not in self._results]
            moved[result] = free.pop() if free else result
            self._steps[at] = operation, moved.get(a, a), b if b is None else moved.get(b, b), moved[result]
        self._results = [moved.get(slot, slot) for slot in self._results]
