"""Which of the host's tabs leads, and which of the students' tabs follow."""

from collections.abc import Callable
from dataclasses import dataclass, field

from looplab.lessons.server.rooms.place import Place, Seat

MOST_STUDENTS = 1000  # browsers in one room
MOST_TABS = 6  # of one browser
HANDOVER_SECONDS = 5  # how long a second tab waits before it leads, since the first may only be reloading


@dataclass
class Lead:
    """Which of the host's tabs the class follows.

    Another tab of the host's may look ahead without moving the class. It takes over if the leading tab
    closes.
    """

    clock: Callable[[], float]
    seat: Seat | None = None
    tab: str = ""  # the tab in which the host last moved the class; it leads again as soon as it returns
    looking_ahead: set[str] = field(default_factory=set)
    _missed_at: float | None = None

    def away_for(self) -> float:
        """Seconds since the leading tab was first found to be gone. 0 while it is there."""
        if self.seat and self.seat.present():
            self._missed_at = None
            return 0
        missed = self._missed_at = self.clock() if self._missed_at is None else self._missed_at
        return self.clock() - missed

    @property
    def present(self) -> bool:
        return self.seat is not None and self.seat.present()

    def is_at(self, seat: Seat) -> bool:
        return self.seat is not None and self.seat.session == seat.session

    def is_free_for(self, seat: Seat) -> bool:
        # After a reload over a dead connection, the tab's earlier session still seems to be there.
        if self.seat is None or self.is_at(seat) or (seat.tab and seat.tab in (self.tab, self.seat.tab)):
            return True
        if seat.session in self.looking_ahead:
            return self.away_for() >= HANDOVER_SECONDS
        return not self.present

    def give_to(self, seat: Seat, by_hand: bool) -> None:
        if self.seat and not self.is_at(seat):
            self.looking_ahead.add(self.seat.session)
        self.looking_ahead.discard(seat.session)
        self.seat, self._missed_at = seat, None
        if by_hand or not self.tab:
            self.tab = seat.tab

    def hold_for(self, tab: str, browser: str) -> None:
        """Reserves the lead for this tab for a few seconds, since after a restart all tabs return at once."""
        until = self.clock() + HANDOVER_SECONDS
        self.tab, self.seat = tab, Seat("", browser, lambda: self.clock() < until, tab) if tab else None


@dataclass
class Follower:
    """One tab of a student's."""

    seat: Seat
    at: Place | None
    following: bool = True
    cue: object = None  # the value of `Room.cue` when this tab last followed the class


@dataclass
class Students:
    """Every browser that has joined, with those of its tabs that have not left."""

    tabs: dict[str, dict[str, Follower]] = field(default_factory=dict)

    def __contains__(self, browser: str) -> bool:
        return browser in self.tabs

    def of(self, browser: str) -> list[Follower]:
        return list(self.tabs.get(browser, {}).values())

    def find(self, seat: Seat) -> Follower | None:
        return self.tabs.get(seat.browser, {}).get(seat.session)

    def present(self) -> list[str]:
        return [browser for browser in list(self.tabs) if any(t.seat.present() for t in self.of(browser))]

    def add(self, follower: Follower) -> bool:
        """Returns False if the room is full. A student who is not connected is removed to make space."""
        browser = follower.seat.browser
        if browser not in self.tabs and len(self.tabs) >= MOST_STUDENTS:
            if not (absent := self.tabs.keys() - set(self.present())):
                return False
            del self.tabs[next(each for each in self.tabs if each in absent)]
        kept = sorted(self.of(browser), key=lambda each: each.seat.present())[1 - MOST_TABS :]
        self.tabs[browser] = {each.seat.session: each for each in (*kept, follower)}
        return True

    def remove(self, seat: Seat) -> None:
        self.tabs.get(seat.browser, {}).pop(seat.session, None)
