"""Random sequences of what hosts and students do, against the rules as a teacher would state them."""

from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from looplab.lessons.server.rooms import Rooms
from looplab.lessons.server.rooms.record import RoomRecord
from tests.classes import LECTURE, WHOLE_LESSON, Clock, Tab, step

QUESTIONS = {number: each.question.id for number, each in enumerate(LECTURE.steps, 1) if each.question}
ANSWERS = {2: ("a", "b"), 4: ("2.05", "3"), 5: ("a", "b")}  # a right one and a wrong one
NAMES = ("ada", "ben", "cy")
numbers, asking, names = st.integers(1, 6), st.sampled_from(list(QUESTIONS)), st.sampled_from(NAMES)


class Class(RuleBasedStateMachine):
    @initialize(number=numbers)
    def begin(self, number):
        self.clock = Clock()
        self.rooms = Rooms(self.clock)
        self.room, self.host = self.rooms.open("host"), Tab("host", "projector")
        self.tabs, self.at, self.wandering = {}, {}, set()  # of the students who are in the room
        self.asked, self.out, self.votes, self.cast = set(), set(), {}, Counter()
        self.place = step(1)
        self.room.lead(self.host.seat, self.place)
        self.student_joins("ada")
        self.host_moves(number)

    def keep_up(self):
        for name, tab in self.tabs.items():
            if tab.connected and (place := self.room.follow(tab.seat)):
                self.at[name] = place
                self.room.visit(tab.seat, place)

    @precondition(lambda self: self.host.connected)
    @rule(number=st.none() | numbers)
    def host_moves(self, number):
        place = step(number) if number else WHOLE_LESSON
        assert self.room.lead(self.host.seat, place)
        self.place = place
        if number:
            self.out |= {each for each in self.asked if each < number}
            self.asked |= {number} & QUESTIONS.keys()
        self.keep_up()

    @rule(number=numbers)
    def host_looks_ahead(self, number):
        if self.host.connected:
            assert not self.room.lead(Tab("host", "laptop").seat, step(number))

    @rule(number=asking, who=st.sampled_from(["host", "ada", ""]))
    def someone_reveals(self, number, who):
        self.room.reveal(QUESTIONS[number], who)
        if who == "host":
            self.out |= {number} & self.asked

    @rule(number=asking, who=st.sampled_from(["host", "ada"]))
    def someone_asks_for_a_new_vote(self, number, who):
        self.room.vote_again(QUESTIONS[number], who)
        if who == "host":
            self.out.discard(number)
            self.votes = {key: choice for key, choice in self.votes.items() if key[0] != number}

    @rule(seconds=st.sampled_from([1, 30, 600]))
    def host_loses_the_connection(self, seconds):
        self.host.connected = False
        self.room.leader.away_for()
        self.clock.now += seconds
        self.rooms.find(self.room.code, "host")

    @rule()
    def host_reloads(self):
        self.host = Tab("host", "projector")  # the earlier session may still seem to be there
        assert self.room.lead(self.host.seat, self.place)

    @rule()
    def server_restarts(self):
        saved, read = RoomRecord(), RoomRecord()
        saved.note(self.room)
        read.take(saved.stored())
        code, self.rooms = self.room.code, Rooms(self.clock)
        assert self.rooms.standing(QUESTIONS[2], "ada", code).phase == "hidden"
        self.room = self.rooms.bring_back(read.latest(), "host")
        assert self.rooms.find(code) is self.room
        self.host = Tab("host", "projector")
        self.room.lead(self.host.seat, step(self.room.position.index + 1))  # which brings the lecture back
        self.host_moves(None if self.place == WHOLE_LESSON else self.place.index + 1)
        self.wandering.clear()
        for name in list(self.tabs):
            self.at[name] = None
            self.student_joins(name)

    @rule(name=names)
    def student_joins(self, name):
        """Also a reload, and a phone that wakes with a new session."""
        if name in self.tabs:
            self.tabs[name].connected = False
        else:
            self.at[name] = None
        self.tabs[name] = Tab(name)
        self.room.visit(self.tabs[name].seat, self.at[name])
        if self.at[name] == self.place:
            self.wandering.discard(name)
        self.keep_up()

    @rule(name=names)
    def phone_sleeps(self, name):
        if name in self.tabs:
            self.tabs[name].connected = False

    @rule(name=names, number=numbers)
    def student_wanders(self, name, number):
        if name in self.tabs and self.tabs[name].connected:
            self.at[name] = step(number)
            self.room.visit(self.tabs[name].seat, step(number))
            (self.wandering.discard if step(number) == self.place else self.wandering.add)(name)

    @rule(name=names)
    def student_comes_back(self, name):
        if name in self.tabs and self.tabs[name].connected:
            self.room.come_back(self.tabs[name].seat)
            self.wandering.discard(name)
            self.keep_up()

    @rule(name=names)
    def student_leaves(self, name):
        if tab := self.tabs.pop(name, None):
            self.room.leave(tab.seat)
            self.wandering.discard(name)

    @rule(name=names, number=asking, right=st.booleans())
    def student_votes(self, name, number, right):
        counts = name in self.tabs and number in self.asked - self.out and (number, name) not in self.votes
        assert self.room.vote(QUESTIONS[number], name, ANSWERS[number][not right]) == counts
        if counts:
            self.votes[number, name] = right
            self.cast[number, ANSWERS[number][not right]] += 1

    @rule(right=st.booleans())
    def everyone_tries_every_question(self, right):
        for name in NAMES:
            for number in QUESTIONS:
                self.student_votes(name, number, right)

    @invariant()
    def an_answer_shows_exactly_when_it_is_out(self):
        for name in NAMES:
            for number, question in QUESTIONS.items():
                code = self.room.code if name in self.tabs else ""
                ruled = self.rooms.standing(question, name, code, self.room)
                assert (ruled is None or ruled.phase == "result") == (number in self.out)
                is_open = name in self.tabs and number in self.asked - self.out
                assert (ruled is not None and ruled.phase == "ask") == (
                    is_open and (number, name) not in self.votes
                )
                verdict = self.votes.get((number, name)) if number in self.out else None
                assert self.room.verdict(question, name) is verdict

    @invariant()
    def no_vote_is_lost_or_counted_twice(self):
        polls = {number: self.room.poll(QUESTIONS[number]) for number in self.asked}
        kept = {
            (n, choice): votes for n in polls for choice, votes in sum(polls[n].rounds, Counter()).items()
        }
        assert kept == self.cast

    @invariant()
    def the_class_is_where_the_host_is(self):
        assert self.room.place == self.place
        for name, tab in self.tabs.items():
            assert not tab.connected or name in self.wandering or self.at[name] == self.place
        assert self.room.joined == sum(tab.connected for tab in self.tabs.values())


TestClass = Class.TestCase
TestClass.settings = settings(max_examples=100, stateful_step_count=40)
