"""Rooms, in which a class follows its host and votes. They live in this process's memory, and expire."""

import os
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from looplab.engine import Corpus
from looplab.lessons.kit.declare.lecture import Lecture, Question
from looplab.lessons.server.loaded import Loaded, store

MOST_ROOMS = 200
MOST_VOTERS = 1000  # in one room
MOST_QUESTIONS = 200
IDLE_SECONDS = 3 * 60 * 60
HOST_AWAY_SECONDS = 20  # after which the class no longer waits for a reveal
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that can be mistaken for another on a projector


class NoRoomError(Exception):
    """Every room is taken."""


@dataclass(frozen=True)
class Place:
    """A tab, a step or an experiment. Moving a control leads to no other place."""

    path: str
    name: str  # tells it from the other places of its page
    title: str = field(compare=False)
    query: Mapping[str, str] = field(compare=False)  # the link that opens it
    question: Question | None = field(default=None, compare=False)
    lecture: Lecture | None = field(default=None, compare=False)  # the one that it is a step of


@dataclass(frozen=True)
class Seat:
    """One browser tab in a room."""

    tab: str
    browser: str
    present: Callable[[], bool]  # whether it is still connected


@dataclass(eq=False)
class Room:
    code: str
    host: str  # the secret of the browser that opened it
    clock: Callable[[], float]
    used: float
    closed: bool = False
    leader: Seat | None = None  # the one of the host's tabs that the class follows
    leader_seen: float = 0
    place: Place | None = None  # where that tab is
    lecture: Lecture | None = None  # the last that it showed
    corpus_key: str = ""  # the store's key of texts that the host has shared
    seats: dict[str, Seat] = field(default_factory=dict)  # the students' tabs
    asked: dict[str, Question] = field(default_factory=dict)  # in the order in which they came up
    votes: dict[str, dict[str, str]] = field(default_factory=dict)  # question → browser → choice
    revealed: set[str] = field(default_factory=set)

    @property
    def corpus(self) -> Loaded[Corpus] | None:
        loaded: Loaded[Corpus] | None = store().get(self.corpus_key)
        return loaded

    def hosted_by(self, browser: str) -> bool:
        return secrets.compare_digest(browser.encode(errors="replace"), self.host.encode(errors="replace"))

    def join(self, seat: Seat) -> None:
        if seat.tab not in self.seats and len(self.seats) >= MOST_VOTERS:
            self.seats = {each.tab: each for each in self._present()}
        if seat.tab in self.seats or len(self.seats) < MOST_VOTERS:
            self.seats[seat.tab] = seat

    def leave(self, tab: str) -> None:
        self.seats.pop(tab, None)

    def _present(self) -> list[Seat]:
        return [seat for seat in list(self.seats.values()) if seat.present()]

    @property
    def joined(self) -> int:
        """How many students are here now."""
        return len({seat.browser for seat in self._present()})

    def lead(self, seat: Seat, place: Place | None) -> None:
        """The class follows this tab of the host's. On a page that is no place, it stays where it was."""
        if not self.hosted_by(seat.browser):
            return
        self.leader, self.leader_seen = seat, self.clock()
        if place is None:
            return
        self.place, self.lecture = place, place.lecture or self.lecture
        if place.question and len(self.asked) < MOST_QUESTIONS:
            self.asked.setdefault(place.question.id, place.question)

    @property
    def open_question(self) -> str:
        """The id of the question whose answer the class is waiting for, if there is one."""
        if self.leader and self.leader.present():
            self.leader_seen = self.clock()
        question = self.place.question if self.place else None
        if self.closed or question is None or self.clock() - self.leader_seen > HOST_AWAY_SECONDS:
            return ""
        return question.id if question.id in self.asked.keys() - self.revealed else ""

    def vote(self, question: str, browser: str, choice: str) -> None:
        """A browser's first vote stands, and only the open question takes any."""
        if browser and question and question == self.open_question:
            votes = self.votes.setdefault(question, {})
            if len(votes) < MOST_VOTERS:
                votes.setdefault(browser, choice)

    def vote_of(self, question: str, browser: str) -> str:
        return self.votes.get(question, {}).get(browser, "")

    def counts(self, question: str) -> Counter[str]:
        return Counter(list(self.votes.get(question, {}).values()))

    def reveal(self, question: str, browser: str) -> None:
        if self.hosted_by(browser):
            self.revealed.add(question)

    def reset(self, question: str, browser: str) -> None:
        if self.hosted_by(browser):
            self.votes.pop(question, None)
            self.revealed.discard(question)

    def close(self, browser: str) -> None:
        if self.hosted_by(browser):
            self.closed = True


class Rooms:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._rooms: dict[str, Room] = {}
        self._lock = threading.Lock()

    def open(self, host: str) -> Room:
        """A new, empty room. It closes the one that this browser had."""
        with self._lock:
            if earlier := self.hosted_by(host):
                earlier.close(host)
            self._rooms = {room.code: room for room in self._open_rooms()}
            if len(self._rooms) >= MOST_ROOMS:
                raise NoRoomError(f"This server already has {MOST_ROOMS} rooms open. Try again later.")
            while (code := replica() + "".join(secrets.choice(_LETTERS) for _ in range(5))) in self._rooms:
                pass
            self._rooms[code] = Room(code, host, self._clock, self._clock())
            return self._rooms[code]

    def find(self, code: str, browser: str = "") -> Room | None:
        """Only its host's visits keep a room alive, so a forgotten tab of a student's can't."""
        room = self._rooms.get(code.strip().upper())
        if room is None or not self._is_open(room):
            return None
        if room.hosted_by(browser):
            room.used = self._clock()
        return room

    def hosted_by(self, browser: str) -> Room | None:
        return next((room for room in self._open_rooms() if room.hosted_by(browser)), None)

    def hosts_a_class(self, browser: str) -> bool:
        """Whether this browser hosts a room that has students in it now."""
        room = self.hosted_by(browser)
        return room is not None and room.joined > 0

    def awaited_by(self, browser: str) -> set[str]:
        """The questions on which a browser has voted, and whose answers are not yet out."""
        rooms = self._open_rooms()
        return {question for room in rooms if room.vote_of(question := room.open_question, browser)}

    def _open_rooms(self) -> list[Room]:
        return [room for room in list(self._rooms.values()) if self._is_open(room)]

    def _is_open(self, room: Room) -> bool:
        return not room.closed and self._clock() - room.used < IDLE_SECONDS


def replica() -> str:
    """Behind a proxy, a code's first letter tells it which replica holds the room."""
    return os.environ.get("LOOPLAB_REPLICA", "")[:1].upper()


ROOMS = Rooms()
