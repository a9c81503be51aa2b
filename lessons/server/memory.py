"""One memory budget for all the data that the server has loaded."""

import logging
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from looplab.engine.checks import InputError
from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.reading.limits import MB
from looplab.lessons.kit.declare.visitor import Owner

T = TypeVar("T")

FILE_SHARE = 0.75  # of the room for one file, which reading it may take
FOR_A_CLASS = 160 * MB  # more room, so that thirty students can each upload a few MB
PRIVATE_SHARE = 0.85  # uploads can't crowd out what the whole class uses
HOSTS_SHARE = 0.1  # of the budget, which only the host of a class may fill with an upload
FURTHER_SHARE = 0.05  # of the budget, for a browser's files besides its two largest
SMALL = 16 * MB  # large files also take much memory while they arrive, so they get less of the budget
RESULTS = 8  # derived results kept beside each piece of data
OVERHEAD = 64_000  # bytes charged for any entry, so that tiny ones are bounded in number too
# In seconds. Data in recent use is never pushed out, or two files could evict each other on every rerun.
SHARED_IDLE, PRIVATE_IDLE = 60, 30 * 60
# For a visitor whose connection dropped. Streamlit waits this long for them, but only for the last 128 to go.
# The others come back to a new session, with their link, answers and room, and without their upload.
GRACE = 120

log = logging.getLogger(__name__)


class Budget(NamedTuple):
    """In bytes."""

    held: int  # for all loaded data
    reading: int  # the most that reading one file may take, on top of what is held
    reserve: int = 0  # the part of `held` that only small files may use


def budget(upload_limit_mb: int = 0) -> Budget:
    """Unless LOOPLAB_MEMORY_MB says otherwise, it grows with the upload limit."""
    given = os.environ.get("LOOPLAB_MEMORY_MB", "").strip()
    if given.isdecimal() and int(given) >= 1:
        return Budget(int(given) * MB, int(FILE_SHARE * int(given) * MB))
    if given:
        log.warning("LOOPLAB_MEMORY_MB must be a whole number of at least 1; got %r. It is ignored.", given)
    for_one_file = max(160, 6 * upload_limit_mb) * MB
    return Budget(for_one_file + FOR_A_CLASS, int(FILE_SHARE * for_one_file), FOR_A_CLASS)


class Claim(NamedTuple):
    """Who asks for room for private data."""

    owner: Owner
    box: str  # names the upload box, whose last file and next file count as one
    for_class: bool = False  # the owner hosts a room with students in it


@dataclass
class Entry:
    value: Any
    size: int
    used: float
    present: Callable[[], bool] | None  # for private data: whether its visitor is still connected
    claim: Claim | None = None
    absent_since: float | None = None
    results: dict[Hashable, tuple[Any, int]] = field(default_factory=dict)  # the oldest first

    @property
    def total(self) -> int:
        return self.size + sum(size for _, size in self.results.values())


class Store:
    """Holds at most `budget.held` bytes. When full it refuses newcomers, so nobody at work loses data."""

    def __init__(self, budget: Budget, clock: Callable[[], float] = time.monotonic) -> None:
        self.budget, self._clock = budget, clock
        self._entries: dict[str, Entry] = {}
        self._lock = threading.RLock()

    @property
    def used(self) -> int:
        with self._lock:
            return sum(entry.total for entry in self._entries.values())

    def get(self, key: str) -> Any:
        """What was put under `key`, or None if it has been dropped."""
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                return None
            entry.used = self._clock()
            return entry.value

    def put(
        self,
        key: str,
        value: object,
        size: int,
        present: Callable[[], bool] | None = None,
        replaces: str = "",
        claim: Claim | None = None,
    ) -> None:
        """Keep a value, in place of the entry `replaces`. If it doesn't fit, raise and change nothing."""
        with self._lock:
            self.sweep()
            if claim:
                self._check_share(size + OVERHEAD, claim, {key, replaces})
            capped = present is not None and not (claim and claim.for_class)
            for dropped in self._evictions(size + OVERHEAD, present is not None, capped, {key, replaces}):
                self.drop(dropped)
            self._entries[key] = Entry(value, size + OVERHEAD, self._clock(), present, claim)
            self._trim_results()

    def drop(self, key: str) -> None:
        with self._lock:
            self._entries.pop(key, None)

    def derived(self, key: str, name: Hashable, compute: Callable[[], T]) -> T:
        """A result kept beside the entry `key`, in whatever room the data leaves."""
        with self._lock:
            entry = self._entries.get(key)
            if entry and name in entry.results:
                entry.results[name] = entry.results.pop(name)
                kept: T = entry.results[name][0]
                return kept
        result = compute()
        size = size_of(result)
        with self._lock:
            if entry and size + sum(each.size for each in self._entries.values()) <= self.budget.held:
                entry.results[name], entry.used = (result, size), self._clock()
                if len(entry.results) > RESULTS:
                    del entry.results[next(iter(entry.results))]
                self._trim_results()
        return result

    def sweep(self) -> None:
        """Drop the data of visitors who have been gone for longer than they may take to reconnect."""
        with self._lock:
            now = self._clock()
            for key, entry in list(self._entries.items()):
                if entry.present is None or entry.present():
                    entry.absent_since = None
                elif entry.absent_since is None:
                    entry.absent_since = now
                elif now - entry.absent_since > GRACE:
                    del self._entries[key]

    def _check_share(self, size: int, claim: Claim, leaving: set[str]) -> None:
        """What a closed or reloaded tab left behind doesn't count, since it gives way to anyone."""
        boxes = Counter({claim.box: size})
        for key, entry in self._entries.items():
            is_held = key not in leaving and entry.absent_since is None
            if is_held and entry.claim and entry.claim.owner.name == claim.owner.name:
                boxes[entry.claim.box] += entry.size
        share = FURTHER_SHARE * self.budget.held
        if sum(sorted(boxes.values())[:-2]) > share:
            raise InputError(
                f"One browser may keep two files of any size on the server, and {share / MB:.3g} MB more. "
                "Close another tab in which you added a file, and try again."
            )

    def _evictions(self, size: int, private: bool, capped: bool, leaving: set[str]) -> set[str]:
        """The entries to drop to fit `size` more bytes: of visitors who left, then long-idle ones.

        Private data is `capped` unless it is for a class. It then leaves room for shared data and a host.
        """
        now = self._clock()
        staying = {key: entry for key, entry in self._entries.items() if key not in leaving}
        limit = self.budget.held - self.budget.reserve * (size > SMALL and (capped or not private))
        ceiling = min(limit, (1 - HOSTS_SHARE) * self.budget.held) if capped else limit
        over = size + sum(entry.size for entry in staying.values()) - ceiling
        uploads = sum(entry.size for entry in staying.values() if entry.present)
        private_over = size + uploads - PRIVATE_SHARE * limit if capped else 0
        by_worth = sorted(
            staying.items(),
            key=lambda item: (item[1].absent_since is None, bool(item[1].present), item[1].used),
        )
        for key, entry in by_worth:
            idle = now - entry.used > (PRIVATE_IDLE if entry.present else SHARED_IDLE)
            helps = over > 0 or (private_over > 0 and entry.present is not None)
            if helps and (idle or entry.absent_since is not None):
                leaving.add(key)
                over -= entry.size
                private_over -= entry.size if entry.present else 0
        if over > 0 or private_over > 0:
            raise InputError(
                f"The server's memory for data ({limit / MB:.0f} MB, shared by everyone) has no room "
                f"for another {size / MB:.1f} MB. Try a smaller file, or try again when others have left."
            )
        return leaving

    def _trim_results(self) -> None:
        over = self.used - self.budget.held
        for entry in sorted(self._entries.values(), key=lambda entry: entry.used):
            while over > 0 and entry.results:
                over -= entry.results.pop(next(iter(entry.results)))[1]


def size_of(value: object, depth: int = 6) -> int:
    """About how many bytes a derived result holds. A long list is judged from a sample."""
    if isinstance(value, np.ndarray):
        return value.nbytes + 128
    if isinstance(value, Corpus | Vectors):  # their strings are those of the data itself
        return 24 * len(value)
    size = sys.getsizeof(value)
    if depth and isinstance(value, dict):
        return size + size_of(list(value), depth - 1) + size_of(list(value.values()), depth - 1)
    if depth and isinstance(value, list | tuple | set | frozenset) and value:
        sample = list(islice(value, 0, None, max(len(value) // 200, 1)))
        return size + sum(size_of(item, depth - 1) for item in sample) * len(value) // len(sample)
    if depth and hasattr(value, "__dict__"):
        return size + size_of(dict(vars(value)), depth - 1)
    return size
