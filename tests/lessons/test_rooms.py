import pytest

from looplab.lessons.kit.classroom.tally import table
from looplab.lessons.kit.declare.lecture import Question
from looplab.lessons.server import rooms


@pytest.fixture
def clock():
    return [0.0]


@pytest.fixture
def hall(clock):
    return rooms.Rooms(lambda: clock[0])


def ask(room, name="first", present=lambda: True):
    question = Question("How many?", number=2, tolerance=0.1, name=name)
    room.lead(rooms.Seat("tab", room.host, present), rooms.Place("adam", name, name, {}, question))
    return room


def test_one_vote_a_browser(hall):
    room = ask(hall.open("host"))
    for browser, option in [("a", "x"), ("a", "y"), ("b", "y"), ("c", "y"), ("", "y")]:
        room.vote("first", browser, option)
    assert room.counts("first") == {"x": 1, "y": 2}


def test_only_the_host_reveals_and_resets(hall):
    room = ask(hall.open("host"))
    room.vote("first", "a", "x")
    room.reveal("first", "a")
    room.reset("first", "a")
    assert (room.revealed, room.counts("first")) == (set(), {"x": 1})
    room.reveal("first", "host")
    room.vote("first", "late", "x")
    assert (room.revealed, room.counts("first")) == ({"first"}, {"x": 1})
    room.reset("first", "host")
    assert (room.revealed, room.counts("first")) == (set(), {})


def test_only_its_host_keeps_a_room_alive(hall, clock):
    kept, left = hall.open("one"), hall.open("two")
    clock[0] = rooms.IDLE_SECONDS - 1
    assert hall.find(kept.code.lower(), "one") is kept
    assert hall.find(left.code, "student") is left
    clock[0] += 2
    assert (hall.find(kept.code), hall.find(left.code)) == (kept, None)


def test_rooms_are_bounded_and_expired_ones_make_way(hall, clock):
    opened = [hall.open(str(host)) for host in range(rooms.MOST_ROOMS)]
    assert hall.open("0") is not opened[0]
    assert hall.find(opened[0].code) is None
    with pytest.raises(rooms.NoRoomError):
        hall.open("one more")
    clock[0] = rooms.IDLE_SECONDS
    assert hall.find(hall.open("one more").code)


def test_votes_are_bounded(hall):
    room = ask(hall.open("host"))
    for browser in range(rooms.MOST_VOTERS + 5):
        room.vote("first", str(browser), "x")
    assert room.counts("first")["x"] == rooms.MOST_VOTERS


def test_a_code_begins_with_its_replica(hall, monkeypatch):
    monkeypatch.setenv("LOOPLAB_REPLICA", "b")
    assert hall.open("host").code[0] == "B"


def test_only_the_open_question_takes_votes_and_keeps_its_voters_waiting(hall):
    room = ask(hall.open("host"))
    room.vote("first", "a", "1")
    room.vote("second", "a", "1")
    assert (hall.awaited_by("a"), hall.awaited_by("b")) == ({"first"}, set())
    ask(room, "second").vote("first", "b", "1")
    assert (room.votes, hall.awaited_by("a")) == ({"first": {"a": "1"}}, set())


def test_a_class_stops_waiting_for_a_host_who_has_gone(hall, clock):
    connected = [True]
    room = ask(hall.open("host"), present=lambda: connected[0])
    clock[0] = 1000
    assert room.open_question == "first"
    connected[0] = False
    clock[0] += rooms.HOST_AWAY_SECONDS - 1  # a reload is shorter than this
    assert room.open_question == "first"
    clock[0] += 2
    assert room.open_question == ""


def test_students_are_counted_by_browser(hall):
    room = ask(hall.open("host"))
    for tab, browser, present in [("1", "a", True), ("2", "a", True), ("3", "b", False)]:
        room.join(rooms.Seat(tab, browser, lambda present=present: present))
    assert room.joined == 1


def test_typed_numbers_are_tallied_by_their_value(hall):
    room = ask(hall.open("host"))
    for browser, typed in enumerate(["3", "2.0", "2", "2.05", "02"]):
        room.vote("first", str(browser), typed)
    columns = table(room)
    rows = list(zip(columns["answer"], columns["right"], columns["votes"], strict=True))
    assert rows == [("2", "yes", 3), ("3", "no", 1), ("2.05", "yes", 1)]
