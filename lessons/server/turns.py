"""Bounds how much work runs at once, so that a whole class's requests can't add up in memory or in delay.

Python runs one thread at a time, so taking turns costs no speed. Each view has a queue of its own, and only
the first of each queue competes for a place. So a crowd on a slow view does not hold up the other views.
"""

import asyncio
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from contextvars import ContextVar

AT_ONCE = 3
FIGURES_IN_LINE = 8  # of one view, for each whole page
HEAD_START = 0.1  # seconds for which one run may hold up the next
MESSAGES = 150  # more than a page and the figures before it send to their browsers

event_loop: asyncio.AbstractEventLoop | None = None  # the server's, which is set as it starts

_slots = threading.Semaphore(AT_ONCE)
_queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
_began: dict[str, float] = {}  # when each queue's present turn began
_entrance, _pages = threading.Lock(), threading.Lock()
_figures: defaultdict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(FIGURES_IN_LINE))
_last_in: deque[threading.Event] = deque(maxlen=1)  # set when the latest run to enter has made way
_make_way: ContextVar[threading.Event | None] = ContextVar("make_way", default=None)


@contextmanager
def one_by_one(view: str = "") -> Iterator[None]:
    """For a run of a whole page, or of one view's figure alone. Runs that interrupt each other all end late.

    The line at the entrance holds one page, and a few figures of each view. So a class that arrives does not
    hold up the students who have begun, and one view's crowd does not hold up the other views.
    """
    mine = threading.Event()
    with _figures[view] if view else _pages, _entrance:
        for earlier in _last_in:
            earlier.wait(HEAD_START)
        if not view and event_loop and not event_loop.is_closed():
            wait([asyncio.run_coroutine_threadsafe(_send_earlier_messages(), event_loop)], HEAD_START)
        _last_in.append(mine)
    _make_way.set(mine)
    try:
        yield
    finally:
        mine.set()


async def _send_earlier_messages() -> None:
    """Streamlit sends one message in each pass of the event loop, and a pass is slow while a page runs.

    With no pause between pages, finished answers would wait for seconds to be sent.
    """
    for _ in range(MESSAGES):
        await asyncio.sleep(0)


@contextmanager
def turn(queue: str) -> Iterator[None]:
    """Waits for a turn. `queue` must come from a fixed set of names, and turns must not be nested."""
    is_slow = _queues[queue].locked() and time.monotonic() - _began.get(queue, 0) > HEAD_START
    if is_slow and (mine := _make_way.get()):
        mine.set()  # so that those behind get their pages, which tell them that they are waiting
    with _queues[queue]:
        _began[queue] = time.monotonic()
        with _slots:
            yield
