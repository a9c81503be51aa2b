"""Bounds how much work runs at once, so that a whole class's requests can't add up in memory or in delay.

Python runs one thread at a time, so taking turns costs no speed. Each view has a queue of its own, and only
the first of each queue competes for a place. So a crowd on a slow view does not hold up the other views.
"""

import threading
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

AT_ONCE = 3
HEAD_START = 0.1  # seconds for which one run of a whole page may hold up the next

_slots = threading.Semaphore(AT_ONCE)
_queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
_entrance = threading.Lock()
_last_in: deque[threading.Event] = deque(maxlen=1)  # set when the latest run to enter has made way
_make_way: ContextVar[threading.Event | None] = ContextVar("make_way", default=None)


@contextmanager
def one_by_one() -> Iterator[None]:
    """For a run of a whole page. If a class's runs all began at once, every slider would wait for them."""
    mine = threading.Event()
    with _entrance:
        for earlier in _last_in:
            earlier.wait(HEAD_START)
        _last_in.append(mine)
    _make_way.set(mine)
    try:
        yield
    finally:
        mine.set()


@contextmanager
def turn(queue: str) -> Iterator[None]:
    """Waits for a turn. `queue` must come from a fixed set of names, and turns must not be nested."""
    if _queues[queue].locked() and (mine := _make_way.get()):
        mine.set()  # so that those behind get their pages, which tell them that they are waiting
    with _queues[queue], _slots:
        yield
