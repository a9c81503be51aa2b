"""Rooms for a class's live tally. They live in this process's memory, are bounded in number, and expire."""

import os
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

MOST_ROOMS = 200
MOST_VOTERS = 1000  # on one experiment in one room
IDLE_SECONDS = 3 * 60 * 60
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that can be mistaken for another on a projector


class NoRoomError(Exception):
    """Every room is taken."""


@dataclass
class Room:
    code: str
    host: str  # the secret of the browser that opened it
    used: float
    showing: tuple[str, str] | None = None  # the page and experiment that the host has open
    votes: dict[str, dict[str, str]] = field(default_factory=dict)  # experiment → browser → option
    revealed: set[str] = field(default_factory=set)

    def hosted_by(self, browser: str) -> bool:
        return secrets.compare_digest(browser.encode(), self.host.encode())

    def vote(self, experiment: str, browser: str, option: str) -> None:
        """A browser's first vote stands, and none counts once the answer is out."""
        votes = self.votes.setdefault(experiment, {})
        if browser and experiment not in self.revealed and len(votes) < MOST_VOTERS:
            votes.setdefault(browser, option)

    def vote_of(self, experiment: str, browser: str) -> str:
        return self.votes.get(experiment, {}).get(browser, "")

    def counts(self, experiment: str) -> Counter[str]:
        return Counter(list(self.votes.get(experiment, {}).values()))

    def reveal(self, experiment: str, browser: str) -> None:
        if self.hosted_by(browser):
            self.revealed.add(experiment)

    def reset(self, experiment: str, browser: str) -> None:
        if self.hosted_by(browser):
            self.votes.pop(experiment, None)
            self.revealed.discard(experiment)


class Rooms:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._rooms: dict[str, Room] = {}
        self._lock = threading.Lock()

    def open(self, host: str) -> Room:
        """The browser's own room: the one it has, or a new one."""
        with self._lock:
            now = self._clock()
            self._rooms = {code: room for code, room in self._rooms.items() if now - room.used < IDLE_SECONDS}
            if own := next((room for room in self._rooms.values() if room.hosted_by(host)), None):
                own.used = now
                return own
            if len(self._rooms) >= MOST_ROOMS:
                raise NoRoomError(f"This server already has {MOST_ROOMS} rooms open. Try again later.")
            # Behind a proxy, the first letter tells it which replica holds the room.
            replica = os.environ.get("LOOPLAB_REPLICA", "")[:1].upper()
            while (code := replica + "".join(secrets.choice(_LETTERS) for _ in range(5))) in self._rooms:
                pass
            self._rooms[code] = Room(code, host, now)
            return self._rooms[code]

    def find(self, code: str, browser: str = "") -> Room | None:
        """Only its host's visits keep a room alive, so a forgotten tab of a student's can't."""
        room = self._rooms.get(code.strip().upper())
        if room is None or self._clock() - room.used >= IDLE_SECONDS:
            return None
        if room.hosted_by(browser):
            room.used = self._clock()
        return room


ROOMS = Rooms()
