"""Bounds how much heavy work runs at once, so that a whole class's requests can't add up in memory.

Python runs one thread at a time, so taking turns costs no speed. Each view has a queue of its own, and only
the first of each queue competes for a place. So a crowd on a slow view does not hold up the other views.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

AT_ONCE = 3

_places = threading.Semaphore(AT_ONCE)
_queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


@contextmanager
def turn(queue: str) -> Iterator[None]:
    """Waits for a turn. `queue` must come from a fixed set of names, and turns must not be nested."""
    with _queues[queue], _places:
        yield
