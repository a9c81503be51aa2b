import pytest

from looplab.lessons.server import rooms


@pytest.fixture
def clock():
    return [0.0]


@pytest.fixture
def hall(clock):
    return rooms.Rooms(lambda: clock[0])


def test_one_vote_a_browser(hall):
    room = hall.open("host")
    for browser, option in [("a", "x"), ("a", "y"), ("b", "y"), ("c", "y"), ("", "y")]:
        room.vote("first", browser, option)
    assert room.counts("first") == {"x": 1, "y": 2}


def test_only_the_host_reveals_and_resets(hall):
    room = hall.open("host")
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
    assert hall.open("0") is opened[0]
    with pytest.raises(rooms.NoRoomError):
        hall.open("one more")
    clock[0] = rooms.IDLE_SECONDS
    assert hall.find(hall.open("one more").code)


def test_votes_are_bounded(hall):
    room = hall.open("host")
    for browser in range(rooms.MOST_VOTERS + 5):
        room.vote("first", str(browser), "x")
    assert room.counts("first")["x"] == rooms.MOST_VOTERS


def test_a_code_begins_with_its_replica(hall, monkeypatch):
    monkeypatch.setenv("LOOPLAB_REPLICA", "b")
    assert hall.open("host").code[0] == "B"
