"""A room as a state machine. It alone decides where its class is, and who may see which answer.

    coming ──the host arrives──▶ open ──Reveal, the host moves past it, or closes the room──▶ out
                                  ▲────────────────────────"Vote again"────────────────────────┘

Nothing else changes a question's state: not a step back, a lost connection, or anything that a student does.
"""

import hashlib
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from looplab.engine import Corpus
from looplab.lessons.kit.declare.lecture import Lecture
from looplab.lessons.server.loaded import Loaded, store
from looplab.lessons.server.rooms.people import MOST_STUDENTS, Follower, Lead, Students
from looplab.lessons.server.rooms.place import Place, Position, Seat
from looplab.lessons.server.rooms.poll import Poll

MOST_QUESTIONS = 200
HOST_AWAY_SECONDS = 120  # after this long without the host, a voter who has left may see a public answer


def shared_key(upload: str) -> str:
    """The store's key of a room's copy of an upload."""
    return f"room-{upload}"


@dataclass(frozen=True)
class Standing:
    """What one visitor gets of one question.

    unknown  nothing, until their browser has said who it is
    hidden   they can neither answer nor see the answer
    ask      they may answer
    wait     they have voted, and the answer is not out
    collect  the host's side of "ask" and "wait"
    result   they see the answer
    """

    phase: Literal["unknown", "hidden", "ask", "wait", "collect", "result"]
    choice: str = ""
    room: "Room | None" = None  # the one that decided it
    hosting: bool = False


@dataclass(eq=False)
class Room:
    code: str
    secret: str = field(repr=False)  # from which the code derives
    host: str = field(default="", repr=False)  # the browser that opened it
    clock: Callable[[], float] = time.monotonic
    opened_at: float = field(default_factory=time.time)
    changed_at: float = field(default_factory=time.time)
    revision: int = 0  # counts the changes to what the host's browser saves
    closed: bool = False
    polls: dict[str, Poll] = field(default_factory=dict)  # by question, in the order in which they came up
    position: Position = field(default_factory=Position)
    place: Place | None = None  # where the class is
    lecture: Lecture | None = None  # the last that the host showed
    corpus_key: str = ""  # the store's key of texts that the host has shared
    students: Students = field(default_factory=Students)

    def __post_init__(self) -> None:
        self.leader = Lead(self.clock)
        self.changes = 0  # counts the changes that every student's page must show
        self._has_led = False  # whether the leading tab is the one that brought the class to its place
        self._edition = 0  # rises whenever the host shows another lecture, or an edited one
        self._agenda: tuple[str, ...] = ()  # the agenda of the last step or experiment that the host showed
        # The ids of the questions in the host's lectures, which are not public.
        self._private: set[str] = set()
        self._earlier_ids: dict[str, str] = {}  # of corrected questions → their present ids
        self.lock = threading.RLock()

    def _changed(self, for_everyone: bool = True) -> None:
        with self.lock:
            self.revision, self.changed_at = self.revision + 1, time.time()
            self.changes += for_everyone

    # What anyone may ask

    def hosted_by(self, browser: str) -> bool:
        given, host = (each.encode(errors="replace") for each in (browser, self.host))
        return bool(browser) and secrets.compare_digest(given, host)

    @property
    def joined(self) -> int:
        """How many students are here now."""
        return len(self.students.present())

    @property
    def corpus(self) -> Loaded[Corpus] | None:
        loaded: Loaded[Corpus] | None = store().get(self.corpus_key)
        return loaded

    def poll(self, question: str) -> Poll | None:
        return self.polls.get(self._earlier_ids.get(question, question))

    @property
    def open_polls(self) -> list[Poll]:
        return [poll for poll in list(self.polls.values()) if not poll.out]

    def vote_of(self, question: str, browser: str) -> str:
        poll = self.poll(question)
        return poll.votes.get(self._voter(browser), "") if poll else ""

    def _voter(self, browser: str) -> str:
        """Votes are saved in the host's browser, which must not learn the students' own ids."""
        return hashlib.sha256(f"{self.code} {browser}".encode(errors="replace")).hexdigest()[:10]

    def standing(self, question: str, browser: str, inside: bool) -> Standing | None:
        """The visitor's `Standing`, or None if this room does not decide it.

        `inside` tells whether the visitor's link names this room.
        """
        poll, vote = self.poll(question), self.vote_of(question, browser)
        if self.hosted_by(browser):
            if poll and inside:
                return Standing("result" if poll.out else "collect", "", self, hosting=True)
            return None
        if poll and poll.out:
            return Standing("result", vote, self) if inside else None
        if poll and inside:  # a prediction made earlier at home doesn't count: everyone answers afresh
            seated = bool(self.students.of(browser))
            return Standing("wait" if vote else "ask" if seated else "hidden", vote, self)
        is_coming = inside and question in (*self._agenda, *self.position.agenda)
        if is_coming or question in self._private or (vote and self.leader.away_for() < HOST_AWAY_SECONDS):
            return Standing("wait" if vote else "hidden", vote, self)
        return None

    def awaited_by(self, browser: str) -> set[str]:
        """The questions on which a browser has voted, and whose answers it may not yet see."""
        inside = bool(self.students.of(browser))
        standings = {each: self.standing(each, browser, inside) for each in (*self.polls, *self._earlier_ids)}
        return {question for question, each in standings.items() if each and each.phase == "wait"}

    def verdict(self, question: str, browser: str) -> bool | None:
        """Whether a browser's vote was right. None if it has none, or the answer is not out."""
        poll, vote = self.poll(question), self.vote_of(question, browser)
        return poll.question.is_right(vote) if poll and poll.out and vote else None

    # What the host does

    def lead(self, seat: Seat, place: Place | None) -> bool:
        """Reports where one of the host's tabs is, and returns whether it leads.

        If `place` is None, the class stays where it is.
        """
        with self.lock:
            if self.closed or not self.hosted_by(seat.browser):
                return False
            if not self.leader.is_free_for(seat):
                self.leader.looking_ahead.add(seat.session)
                return False
            # A tab that has just taken over may be many steps ahead. That is not a move, and ends no vote.
            moved = self.leader.is_at(seat) and self._has_led and place is not None and place != self.place
            self._has_led = place is not None or (self._has_led and self.leader.is_at(seat))
            before = self._outline()
            self.leader.give_to(seat, by_hand=moved)
            if place:
                self._arrive(place, moved)
            if self._outline() != before:
                self._changed(for_everyone=self._outline()[0] != before[0])
            return True

    def _outline(self) -> tuple[object, object]:
        """What `lead` may change: the state that students see, and the state that is only saved."""
        states = [(question, poll.out) for question, poll in self.polls.items()]
        return (states, self._agenda, self._edition), (self.position, self.leader.tab)

    def _arrive(self, place: Place, moved: bool) -> None:
        if place.lecture:
            if place.lecture != self.lecture:
                self._take_lecture(place.lecture, place.source)
            self.position = Position(place.source, place.agenda, place.index, place.title)
        asked = place.question.id if place.question else ""
        for question, poll in self.polls.items():
            if moved and question != asked:
                # A vote ends when the host passes it in its own agenda, or asks a question in another.
                is_listed = question in place.agenda
                poll.out |= question not in place.agenda[place.index :] if is_listed else bool(asked)
        if place.question and asked in self.polls:
            self.polls[asked].question = place.question
        elif place.question and len(self.polls) < MOST_QUESTIONS:
            self.polls[asked] = Poll(place.question)
        self._agenda, self.place = place.agenda or self._agenda, place

    def _take_lecture(self, lecture: Lecture, source: str) -> None:
        """Stores the lecture. If a question was corrected, and so has a new id, its votes move to that id."""
        questions = {step.question.id: step.question for step in lecture.steps if step.question}
        self._private |= questions.keys()
        before = self.position.agenda if source == self.position.source else ()
        gone = [each for each in before if each in self.polls and each not in questions]
        for old in (each for each in dict.fromkeys(gone) if not self.polls[each].question.name):
            added = [new for name, new in questions.items() if name not in (*before, *self.polls)]
            if poll := next(filter(None, map(self.polls[old].reworded, added)), None):
                new = poll.question.id
                self.polls = dict((new, poll) if each[0] == old else each for each in self.polls.items())
                renamed = {old, *(first for first, now in self._earlier_ids.items() if now == old)}
                self._earlier_ids |= dict.fromkeys(renamed, new)
        self._earlier_ids = {old: new for old, new in self._earlier_ids.items() if old not in questions}
        self.lecture, self._edition = lecture, self._edition + 1

    def take_the_lead(self, seat: Seat) -> None:
        if self.hosted_by(seat.browser):
            self._has_led &= self.leader.is_at(seat)
            self.leader.give_to(seat, by_hand=True)
            self._changed(for_everyone=False)

    def show_counts(self, question: str, browser: str, shown: bool) -> None:
        if self.hosted_by(browser) and (poll := self.poll(question)):
            poll.shows_counts = shown

    def reveal(self, question: str, browser: str) -> None:
        if self.hosted_by(browser) and (poll := self.poll(question)):
            poll.out = True
            self._changed()

    def vote_again(self, question: str, browser: str) -> None:
        with self.lock:
            if self.hosted_by(browser) and question in self.polls and not self.closed:
                self.polls[question] = self.polls[question].again()
                self._changed()

    def share(self, corpus_key: str) -> None:
        """Gives the room other texts, or none. Its copy of the earlier texts is deleted."""
        if corpus_key != self.corpus_key:
            store().drop(self.corpus_key)
        self.corpus_key = corpus_key

    def close(self, browser: str) -> None:
        """Ends the open votes. A question that the host never reached stays hidden, to be used later."""
        with self.lock:
            if self.hosted_by(browser) and not self.closed:
                self.closed = True
                for poll in self.polls.values():
                    poll.out = True
                self._changed()

    # What a student does

    @property
    def cue(self) -> object:
        """A value that changes whenever the tabs that follow the class must load its link again."""
        place = self.place
        if place is None:
            return None
        texts = self.corpus_key if place.shows_upload else ""
        return place.path, place.name, self._edition if place.lecture else 0, texts

    def visit(self, seat: Seat, here: Place | None) -> bool:
        """A student's tab is here. It joins, if it is new. Returns False if the room is full."""
        with self.lock:
            if not seat.browser or self.hosted_by(seat.browser):
                return False
            if (tab := self.students.find(seat)) is None:
                # A phone that wakes gets a new session, which follows the class if its last one did.
                earlier = self.students.of(seat.browser)
                tab = Follower(seat, here, earlier[-1].following if earlier else True)
                if here == self.place or not (earlier or here is None or here.agenda):
                    tab.cue = self.cue  # do not redirect it until the host next moves
                if not self.students.add(tab):
                    return False
            elif here != tab.at:
                # A student who goes elsewhere stops following, unless the class has not begun.
                tab.at, tab.following = here, self.place is None
            tab.following |= here == self.place
            return True

    def due(self, seat: Seat) -> Place | None:
        """Where this tab must go to keep up with the class, if anywhere."""
        tab = self.students.find(seat)
        return self.place if tab and tab.following and tab.cue != self.cue else None

    def follow(self, seat: Seat) -> Place | None:
        """Like `due`, and also records that the tab has gone there."""
        with self.lock:
            if (place := self.due(seat)) and (tab := self.students.find(seat)):
                tab.at, tab.cue = place, self.cue
            return place

    def come_back(self, seat: Seat) -> None:
        if tab := self.students.find(seat):
            tab.following, tab.cue = True, None

    def leave(self, seat: Seat) -> None:
        with self.lock:
            self.students.remove(seat)

    def vote(self, question: str, browser: str, choice: str) -> bool:
        """Returns whether it counted. It needs a seat and an open poll. A browser's first vote stands."""
        with self.lock:
            poll, voter = self.polls.get(question), self._voter(browser)
            if poll is None or poll.out or not self.students.of(browser) or voter in poll.votes:
                return False
            if not poll.takes(choice) or len(poll.votes) >= MOST_STUDENTS:
                return False
            poll.votes[voter] = choice
            self._changed(for_everyone=False)
            return True
