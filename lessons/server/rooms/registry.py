"""The rooms that are open on this server. They live in its memory, and in their hosts' browsers."""

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from looplab.lessons.server.rooms import codes
from looplab.lessons.server.rooms.room import Room, Standing, shared_key

MOST_ROOMS = 200
IDLE_SECONDS = 3 * 60 * 60
RESTART_SECONDS = 180  # for which a new server expects hosts to bring their rooms back


class NoRoomError(Exception):
    """Every room is taken."""


class Rooms:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._started = clock, clock()
        self._rooms: dict[str, Room] = {}
        self._used: dict[str, float] = {}  # when each room's host last came
        # The codes of closed rooms, which can't be restored.
        self._closed: deque[str] = deque(maxlen=5 * MOST_ROOMS)
        self._lock = threading.Lock()

    def open(self, host: str) -> Room:
        """A new, empty room. It closes the one that this browser had, since each browser has one."""
        with self._lock:
            if earlier := self.hosted_by(host):
                earlier.close(host)
            self._make_way(lambda room: not room.joined)
            while (code := codes.code_of(secret := secrets.token_hex(16))) in (*self._rooms, *self._closed):
                pass
            return self._add(Room(code, secret, host, self._clock))

    def bring_back(self, saved: Room, host: str) -> Room | None:
        """Opens a room as its host's browser saved it. None if it has closed, or the secret is wrong."""
        if saved.closed or not host or not codes.proves(saved.secret, saved.code):
            return None
        with self._lock:
            self._sweep()
            if saved.code in self._closed or ((room := self.hosted_by(host)) and room.code != saved.code):
                return None
            if room := self._rooms.get(saved.code):
                if not secrets.compare_digest(room.secret.encode(), saved.secret.encode(errors="replace")):
                    return None
                room.host = host  # the browser may have a new id
                return room
            # Pages restore their rooms automatically. If one could remove a room whose host is connected, two
            # pages would remove each other's rooms for ever.
            self._make_way(lambda room: not room.joined and not room.leader.present)
            room = replace(saved, host=host, clock=self._clock)
            room.leader.hold_for(saved.leader.tab, host)
            return self._add(room)

    def _add(self, room: Room) -> Room:
        self._used[room.code], self._rooms[room.code] = self._clock(), room
        return room

    def _sweep(self) -> None:
        self._closed.extend(code for code, room in self._rooms.items() if room.closed)
        self._rooms = {room.code: room for room in self._open_rooms()}
        self._used = {code: self._used[code] for code in self._rooms}

    def _make_way(self, may_go: Callable[[Room], bool]) -> None:
        """If the server is full, removes the least used room. Its host's browser can restore it later."""
        self._sweep()
        if len(self._rooms) < MOST_ROOMS:
            return
        if not (empty := [room for room in self._rooms.values() if may_go(room)]):
            raise NoRoomError(f"This server already has {MOST_ROOMS} rooms in use. Try again later.")
        least = min(
            empty, key=lambda room: (bool(room.students.tabs), room.leader.present, self._used[room.code])
        )
        del self._rooms[least.code]

    def find(self, code: str, browser: str = "") -> Room | None:
        """The open room with this code.

        Only its host's visits reset its idle time, so a tab that a student left open does not keep it alive.
        """
        room = self._rooms.get(code.strip().upper())
        if room is None or not self._is_open(room):
            return None
        if room.hosted_by(browser):
            self._used[room.code] = self._clock()
        return room

    def expects(self, code: str) -> bool:
        """Whether a missing room may soon be restored, after a restart or the failure of another replica."""
        code = code.strip().upper()
        if not codes.is_code(code) or code in self._rooms or code in self._closed:
            return False
        return self._clock() - self._started < RESTART_SECONDS or not code.startswith(codes.replica())

    def hosted_by(self, browser: str) -> Room | None:
        return next((room for room in self._open_rooms() if room.hosted_by(browser)), None)

    def hosts_a_class(self, browser: str) -> bool:
        """Whether this browser hosts a room that has students in it now."""
        room = self.hosted_by(browser)
        return room is not None and room.joined > 0

    def sharing(self, upload: str) -> Room | None:
        """The room that has a copy of the upload with this key."""
        return next((room for room in self._open_rooms() if room.corpus_key == shared_key(upload)), None)

    def standing(self, question: str, browser: str, code: str, source: Room | None = None) -> Standing | None:
        """What the rooms say of a visitor and a question, or None if the visitor is on their own.

        `code` is the one in their link. `source` is the room, open or not, whose lecture their tab has.
        """
        here = self.find(code) if code else None
        if here and not browser:
            return Standing("unknown")
        if here is None and self.expects(code):  # its vote may still be open
            return Standing("hidden")
        rooms = [here, source and (self.find(source.code) or source), *self._joined_by(browser)]
        said = (room.standing(question, browser, room is here) for room in dict.fromkeys(rooms) if room)
        return next(filter(None, said), None)

    def awaited_by(self, browser: str) -> set[str]:
        """The questions on which a browser has voted, and whose answers it may not yet see."""
        return {question for room in self._joined_by(browser) for question in room.awaited_by(browser)}

    def _joined_by(self, browser: str) -> list[Room]:
        rooms = list(self._rooms.values())
        return [room for room in rooms if browser in room.students and self._is_open(room)]

    def _open_rooms(self) -> list[Room]:
        return [room for room in list(self._rooms.values()) if self._is_open(room)]

    def _is_open(self, room: Room) -> bool:
        return not room.closed and self._clock() - self._used.get(room.code, -IDLE_SECONDS) < IDLE_SECONDS


ROOMS = Rooms()
