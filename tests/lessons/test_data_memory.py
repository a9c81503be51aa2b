"""The one memory budget, and the visitors' files in it."""

import gc
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from looplab.engine import InputError
from looplab.engine.reading import Options, scan_corpus
from looplab.engine.reading.limits import MB
from looplab.lessons.kit.declare.visitor import Owner
from looplab.lessons.server import loaded
from looplab.lessons.server.loaded import File
from looplab.lessons.server.memory import GRACE, PRIVATE_IDLE, Budget, Store, budget
from looplab.lessons.server.rooms import ROOMS
from looplab.lessons.server.uploads import OwnData
from tests.files import ROWS, table

SMALL = File("small.csv", table().encode())
LARGE = File("large.csv", table(ROWS * 4_000).encode())  # 1 MB, and 4 MB once read


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


@pytest.fixture
def store(clock, monkeypatch):
    store = Store(Budget(10 * MB, 10 * MB), lambda: clock.now)
    monkeypatch.setattr(loaded, "Store", lambda budget: store)
    loaded.store.cache_clear()
    yield store
    loaded.store.cache_clear()


def visitor(browser=""):
    tab = SimpleNamespace(open=True)
    return tab, OwnData(scan_corpus, lambda: tab.open, Owner(browser))


def test_a_full_server_refuses_the_newcomer_and_nobody_loses_anything(store):
    (_, first), (_, second), (_, third) = visitor(), visitor(), visitor()
    assert first.offer(LARGE)
    assert second.offer(LARGE)
    assert third.offer(SMALL)
    used = store.used
    assert not third.offer(LARGE)
    assert "large.csv was not read. The server's memory for data (10 MB" in third.error
    assert [len(own.loaded.value) for own in (first, second, third)] == [24_000, 24_000, 6]
    third.dismiss()
    assert store.used == used


def test_a_new_file_takes_the_place_of_the_last(store):
    _, own = visitor()
    own.offer(LARGE)
    used = store.used
    assert all(own.offer(LARGE) for _ in range(3))
    assert store.used == used
    own.clear()
    assert store.used == 0


def test_a_refused_file_waits_to_be_read_another_way(store):
    _, own = visitor()
    own.offer(SMALL)
    assert not own.offer(File("cut.csv", table().encode() + b"The end is mis"))
    assert own.loaded.name == "small.csv"
    assert own.offer(File("cut.csv", own.refused.content, Options(skip_misfits=True)))
    assert (own.loaded.name, own.error, own.refused) == ("cut.csv", "", None)


def test_a_departed_visitors_upload_is_freed_after_the_time_to_reconnect(store, clock):
    tab, own = visitor()
    own.offer(SMALL)
    own.offer(File("empty.csv", b""))
    corpus = weakref.ref(own.loaded.value)
    for tab.open, wait in (False, GRACE), (True, GRACE), (False, GRACE):
        store.sweep()
        clock.now += wait
        store.sweep()
        assert corpus()
    gc.disable()  # the server collects no cycles after a run
    try:
        clock.now += 1
        store.sweep()
        assert (corpus(), store.used) == (None, 0)
    finally:
        gc.enable()


@pytest.mark.parametrize("reason", ["left", "idle"])
def test_those_who_left_or_lay_idle_make_room(store, clock, reason):
    (tab, gone), (_, working), (_, newcomer) = visitor(), visitor(), visitor()
    gone.offer(LARGE)
    tab.open = reason != "left"
    clock.now += (PRIVATE_IDLE + 1) * (reason == "idle")
    working.offer(LARGE)
    assert newcomer.offer(LARGE)
    assert gone.loaded is None
    assert working.loaded


def test_uploads_leave_room_for_what_the_class_shares(store):
    store.put("upload", "...", 8 * MB, lambda: True)
    with pytest.raises(InputError, match="no room"):
        store.put("another", "...", MB, lambda: True)
    store.put("download", "...", MB)
    assert store.get("download")


def test_results_are_kept_within_the_budget_and_give_way_to_data(store):
    store.put("data", "...", MB)
    first = store.derived("data", 0, lambda: np.zeros(MB, np.int8))
    assert store.derived("data", 0, pytest.fail) is first
    for name in range(1, 20):
        store.derived("data", name, lambda: np.zeros(2 * MB, np.int8))
        assert 3 * MB < store.used <= 10 * MB
    store.put("more", "...", 8 * MB)
    assert store.used <= 10 * MB
    assert store.get("data")


@pytest.mark.parametrize(
    ("given", "megabytes"),
    [("40", (40, 30, 0)), ("", (320, 120, 160)), ("lots", (320, 120, 160)), ("0", (320, 120, 160))],
)
def test_the_budget_is_a_setting(monkeypatch, given, megabytes):
    monkeypatch.setenv("LOOPLAB_MEMORY_MB", given)
    assert budget(upload_limit_mb=25) == tuple(each * MB for each in megabytes)


def test_the_budget_grows_with_the_upload_limit(monkeypatch):
    monkeypatch.delenv("LOOPLAB_MEMORY_MB", raising=False)
    assert budget(upload_limit_mb=200) == Budget(held=1360 * MB, reading=900 * MB, reserve=160 * MB)


def test_reading_a_file_keeps_to_its_part_of_the_budget(store):
    store.budget = Budget(held=10 * MB, reading=MB)
    _, own = visitor()
    assert own.offer(SMALL)
    assert not own.offer(LARGE)


def test_only_small_files_may_use_the_reserve():
    store = Store(Budget(100 * MB, 100 * MB, reserve=50 * MB))
    store.put("large", "...", 40 * MB)
    with pytest.raises(InputError, match="50 MB, shared"):
        store.put("another", "...", 20 * MB)
    for name in "abcde":
        store.put(name, "...", 10 * MB)
    assert store.used > 90 * MB


def test_a_browser_has_one_share_in_all_its_tabs(store):
    store.budget = Budget(40 * MB, 40 * MB)
    (closed, first), (_, second), (_, third) = (visitor("greedy") for _ in range(3))
    assert all(own.offer(LARGE) for own in (first, second, second))
    assert third.offer(SMALL)
    assert not third.offer(LARGE)
    assert "One browser may keep two files of any size on the server, and 2 MB more." in third.error
    assert all(visitor(browser)[1].offer(LARGE) for browser in ("other", "", "", ""))
    closed.open = False
    assert third.offer(LARGE)


def test_students_cant_take_the_room_that_is_kept_for_the_host_of_a_class(store, monkeypatch):
    monkeypatch.setattr(ROOMS, "hosts_a_class", lambda browser: browser == "teacher")
    store.put("download", "...", 2 * MB)
    medium = File("medium.csv", table(ROWS * 500).encode())
    assert not all(visitor()[1].offer(medium) for _ in range(30))
    assert visitor("teacher")[1].offer(medium)
    assert store.used <= 10 * MB
