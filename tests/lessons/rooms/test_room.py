"""A room's rules, one example each. test_random_classes.py mixes them."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from looplab.lessons.kit.classroom.tally import table
from looplab.lessons.kit.declare.lecture import Step
from looplab.lessons.server.rooms import NoRoomError, Rooms, people, registry
from looplab.lessons.server.rooms.record import RoomRecord
from looplab.lessons.server.rooms.room import HOST_AWAY_SECONDS
from tests.classes import (
    LECTURE,
    RATE,
    SLOPE,
    WHOLE_LESSON,
    Clock,
    Tab,
    choices,
    experiment,
    step,
    with_question,
)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def rooms(clock):
    return Rooms(clock)


@pytest.fixture
def host():
    return Tab("host", "projector")


@pytest.fixture
def room(rooms, host):
    """Its class is asked SLOPE."""
    room = rooms.open("host")
    room.lead(host.seat, step(2))
    return room


def join(room, browser):
    tab = Tab(browser)
    room.visit(tab.seat, room.place)
    return tab


def vote(room, question, *answers):
    for number, choice in enumerate(answers):
        join(room, f"student {number}")
        assert room.vote(question, f"student {number}", choice)


def rows(*rooms):
    columns = table(rooms)
    return list(zip(*(columns[name] for name in ("answer", "right", "votes", "round")), strict=True))


def saved(*rooms):
    """What a new tab reads from the host's browser."""
    written, read = RoomRecord(), RoomRecord()
    for room in rooms:
        written.note(room)
    read.take(written.stored())
    return read


def test_only_a_student_who_has_joined_can_vote_and_only_for_an_answer(room):
    room.leave(join(room, "left").seat)
    join(room, "ada")
    for browser, choice in [("stranger", "a"), ("left", "a"), ("host", "a"), ("", "a"), ("ada", "z")]:
        assert not room.vote(SLOPE.id, browser, choice)
    assert room.vote(SLOPE.id, "ada", "b")


def test_an_experiment_is_hidden_only_inside_the_room(rooms, room, host, clock):
    room.lead(host.seat, experiment(1))
    ada, ben = join(room, "ada"), join(room, "ben")
    room.vote("first", "ada", "a")
    assert rooms.standing("second", "ben", room.code).phase == "hidden"
    room.leave(ada.seat)
    room.leave(ben.seat)
    assert [rooms.standing(name, "ben", "") for name in ("first", "second")] == [None, None]
    host.connected = False
    assert rooms.awaited_by("ada") == {"first"}
    clock.now += HOST_AWAY_SECONDS
    assert rooms.awaited_by("ada") == set()


def test_a_host_who_explains_elsewhere_keeps_the_vote_open_until_another_question(room, host):
    for place, is_out in [(WHOLE_LESSON, False), (None, False), (step(1), False), (experiment(1), True)]:
        room.lead(host.seat, place)
        assert room.poll(SLOPE.id).out == is_out


def test_closing_ends_the_vote_and_keeps_the_rest_for_another_day(rooms, room):
    join(room, "ada")
    room.close("ada")
    assert not room.closed
    room.close("host")
    assert rooms.standing(SLOPE.id, "ada", room.code, room) is None
    assert rooms.standing(RATE.id, "ada", room.code, room).phase == "hidden"


def test_a_second_tab_stands_in_without_passing_the_vote_and_gives_the_lead_back(room, host, clock):
    second = Tab("host", "laptop")
    assert not room.lead(second.seat, step(6))
    host.connected = False
    assert not room.lead(second.seat, step(6))  # the first may only be reloading
    clock.now += people.HANDOVER_SECONDS
    assert room.lead(second.seat, step(6))
    assert room.lead(second.seat, step(6))
    assert (room.place, room.poll(SLOPE.id).out) == (step(6), False)
    assert room.lead(Tab("host", "projector").seat, step(2))
    assert not room.lead(second.seat, step(6))
    room.take_the_lead(second.seat)
    assert room.lead(second.seat, step(6))
    assert not room.poll(SLOPE.id).out
    assert not room.lead(Tab("host", "projector").seat, step(2))


def test_after_a_restart_the_tab_that_led_leads(room, clock):
    back = Rooms(clock).bring_back(saved(room).latest(), "host")
    assert not back.lead(Tab("host", "laptop").seat, step(6))
    assert back.lead(Tab("host", "projector").seat, step(2))


def test_present_goes_on_from_the_same_step_of_an_edited_lecture(room):
    longer = replace(LECTURE, steps=(Step("New"), *LECTURE.steps))
    renamed = replace(LECTURE, steps=(Step("One"), Step("Two"), Step("Three")))
    assert [room.position.step_in("draft", each) for each in (LECTURE, longer, renamed)] == [2, 3, 2]
    assert room.position.step_in("optimizers", LECTURE) == 1


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    ("mended", "counts"),
    [
        (replace(SLOPE, text="Which way does the ball move from here?"), {"a": 2, "b": 1}),
        (choices(SLOPE.text, "Down the hill", "Up the slope", "Nowhere"), {"a": 2, "b": 1}),
        (choices(SLOPE.text, "Up the slope", "Nowhere", "Down the slope"), {"c": 2, "a": 1}),
    ],
    ids=["text", "choice", "order"],
)
def test_a_corrected_question_keeps_its_votes(room, host, clock, mended, counts, restart):
    vote(room, SLOPE.id, "a", "a", "b")
    if restart:
        room = Rooms(clock).bring_back(saved(room).latest(), "host")
        join(room, "student 0")
    room.lead(host.seat, step(2, with_question(2, mended)))
    assert {name: poll.counts for name, poll in room.polls.items()} == {mended.id: counts}
    assert room.awaited_by("student 0") == {SLOPE.id, mended.id}
    room.lead(host.seat, step(2))
    assert {name: poll.counts for name, poll in room.polls.items()} == {SLOPE.id: {"a": 2, "b": 1}}


@pytest.mark.parametrize(
    "other",
    [
        step(2, with_question(2, choices("What does momentum remember?", "Gradients", "Losses"))),
        step(2, with_question(2, replace(SLOPE, text=SLOPE.text + " Why?")), source="another lecture"),
    ],
)
def test_another_question_starts_empty_and_the_first_keeps_its_votes(room, host, other):
    vote(room, SLOPE.id, "b")
    room.lead(host.seat, other)
    assert [poll.counts for poll in room.polls.values()] == [{"b": 1}, {}]


def test_the_table_has_every_round_and_counts_numbers_by_their_value(room, host):
    vote(room, SLOPE.id, "b")
    room.vote_again(SLOPE.id, "host")
    vote(room, SLOPE.id, "a")
    room.lead(host.seat, step(4))
    vote(room, RATE.id, "3", "2.0", "2", "2.05", "02")
    expected = [
        *[("Down the slope", "yes", 0, 1), ("Up the slope", "no", 1, 1), ("Nowhere", "no", 0, 1)],
        *[("Down the slope", "yes", 1, 2), ("Up the slope", "no", 0, 2), ("Nowhere", "no", 0, 2)],
        *[("2", "yes", 3, 1), ("2.05", "yes", 1, 1), ("3", "no", 1, 1)],
    ]
    assert rows(room) == rows(saved(room).latest()) == expected
    room.close("host")
    assert rows(saved(room).latest()) == expected


def test_earlier_rooms_keep_their_counts_and_nothing_of_their_students(rooms, room):
    vote(room, SLOPE.id, "a", "a")
    assert "student" not in saved(room).stored()
    empty, latest = rooms.open("host"), rooms.open("host")
    record = saved(room, empty, latest)
    assert list(record.entries) == [room.code, latest.code]
    assert rows(record.room(room.code))[0] == ("Down the slope", "yes", 2, 1)
    assert room.secret not in record.stored()


def test_two_tabs_come_to_the_same_record(room):
    behind = saved(room)
    vote(room, SLOPE.id, "a")
    ahead = saved(room)
    texts = behind.stored(), ahead.stored()
    behind.take(texts[1])
    ahead.take(texts[0])
    assert behind.stored() == ahead.stored() == texts[1]


VERSION_1 = """{"version":1,"rooms":{"ABCDEF":{"secret":"","opened_at":86400,"changed_at":86460,"revision":3,
"closed":true,"tab":"","position":{"source":"","agenda":[],"index":0,"title":""},"polls":[{"id":"q","text":"Up?",
"name":"","number":null,"tolerance":0,"options":[["a","No",false],["b","Yes",true]],"out":true,
"earlier":[{"a":4}],"voters":{"b":"0123456789 abcdefabcd"}}]}}}"""


def test_version_1_is_read_and_a_later_one_is_left_alone(room):
    record = RoomRecord()
    record.take(VERSION_1)
    assert rows(record.latest()) == [
        ("No", "no", 4, 1),
        ("Yes", "yes", 0, 1),
        ("No", "no", 0, 2),
        ("Yes", "yes", 2, 2),
    ]
    assert table([record.latest()])["opened"][0] == "1970-01-02 00:00 UTC"
    record.take('{"version": 2}')
    record.note(room)
    assert record.stored() is None


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


@given(data=st.data(), junk=JUNK)
def test_a_damaged_room_costs_no_other(data, junk):
    stored, record = json.loads(VERSION_1), RoomRecord()
    damaged = stored["rooms"]["GHJKMN"] = json.loads(VERSION_1)["rooms"]["ABCDEF"]
    part = data.draw(st.sampled_from([damaged, damaged["position"], damaged["polls"][0]]))
    part[data.draw(st.sampled_from(sorted(part)))] = junk
    record.take(json.dumps(stored))
    assert sum(table([record.room("ABCDEF")])["votes"]) == 6
    assert sum(table(map(record.room, record.entries))["votes"]) >= 6


def test_knowing_a_code_is_not_enough_to_claim_its_room(rooms, room, clock):
    claim = replace(saved(room).latest(), secret="a guess")
    assert rooms.bring_back(claim, "ada") is Rooms(clock).bring_back(claim, "ada") is None
    assert room.hosted_by("host")


def test_a_closed_room_does_not_come_back(rooms, room, clock):
    stale = saved(room).latest()
    room.close("host")
    assert rooms.bring_back(stale, "host") is Rooms(clock).bring_back(saved(room).latest(), "host") is None
    assert not rooms.expects(room.code)


def test_a_code_begins_with_its_replica_and_another_can_stand_in(rooms, clock, monkeypatch):
    monkeypatch.setenv("LOOPLAB_REPLICA", "b")
    room = rooms.open("host")
    assert room.code[0] == "B"
    monkeypatch.setenv("LOOPLAB_REPLICA", "a")
    other = Rooms(clock)
    clock.now += registry.RESTART_SECONDS
    assert other.expects(room.code)
    assert not other.expects("A" + room.code[1:])
    assert other.bring_back(saved(room).latest(), "host").code == room.code


def test_only_its_host_keeps_a_room_alive(rooms, clock):
    kept, left = rooms.open("one"), rooms.open("two")
    clock.now = registry.IDLE_SECONDS - 1
    assert rooms.find(kept.code.lower(), "one") is kept
    assert rooms.find(left.code, "student") is left
    clock.now += 2
    assert (rooms.find(kept.code), rooms.find(left.code)) == (kept, None)


def test_a_browser_has_one_room_and_empty_rooms_give_way(rooms, room, monkeypatch):
    monkeypatch.setattr(registry, "MOST_ROOMS", 3)
    assert not rooms.hosts_a_class("host")
    join(room, "ada")
    assert rooms.hosts_a_class("host")
    own = [rooms.open("one browser") for _ in range(4)]
    assert [each.closed for each in own] == [True, True, True, False]
    crowd = [rooms.open(f"browser {number}") for number in range(5)]
    assert [rooms.find(each.code) for each in (room, *crowd)] == [room, None, None, None, *crowd[3:]]
    for each in crowd[3:]:
        join(each, "ben")
    with pytest.raises(NoRoomError):
        rooms.open("one more")


def test_one_browser_takes_one_seat_and_the_absent_make_way(room, monkeypatch):
    monkeypatch.setattr(people, "MOST_STUDENTS", 2)
    for _ in range(50):
        join(room, "ada")
    ben = join(room, "ben")
    assert (room.joined, len(room.students.of("ada"))) == (2, people.MOST_TABS)
    assert not room.visit(Tab("cy").seat, None)
    ben.connected = False
    assert room.visit(Tab("cy").seat, None)


def test_sharing_texts_moves_those_who_follow_a_page_that_shows_them(room, host):
    room.lead(host.seat, WHOLE_LESSON)
    ada = join(room, "ada")
    room.lead(host.seat, replace(WHOLE_LESSON, shows_upload=True))
    assert room.follow(ada.seat) is None
    room.corpus_key = "room-texts"
    assert room.follow(ada.seat).shows_upload


def test_another_question_in_similar_words_gets_neither_the_votes_nor_the_reveal(room, host):
    vote(room, SLOPE.id, "a")
    room.reveal(SLOPE.id, "host")
    down, up, nowhere = SLOPE.options
    other = replace(
        SLOPE,
        text="Which way does the gradient point from here?",
        options=(replace(down, reply="No."), replace(up, reply=""), nowhere),
    )
    room.lead(host.seat, step(2, with_question(2, other)))
    assert (room.poll(other.id).out, room.poll(other.id).votes) == (False, {})
    assert room.poll(SLOPE.id).counts == {"a": 1}


def test_a_question_that_is_asked_twice_stays_hidden_on_a_step_back(room, host):
    twice = with_question(5, SLOPE)
    room.lead(host.seat, step(5, twice))
    room.vote_again(SLOPE.id, "host")
    room.lead(host.seat, step(4, twice))
    assert not room.poll(SLOPE.id).out
