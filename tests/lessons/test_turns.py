"""Work waits for its turn, and only for that."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from looplab.lessons.server import turns

LONG = 60  # seconds; only a test that fails waits so long


@pytest.fixture
def others():
    with ThreadPoolExecutor() as threads:
        yield threads


def through(*gates):
    with ExitStack() as passed:
        for gate in gates:
            passed.enter_context(gate)


def waits(job):
    with pytest.raises(TimeoutError):
        job.result(0.2)


def test_a_busy_view_holds_up_its_own_queue_and_no_other(others):
    with turns.turn("slow"):
        waits(same := others.submit(through, turns.turn("slow")))
        others.submit(through, turns.turn("quick")).result(LONG)
    same.result(LONG)


def test_only_a_few_views_compute_at_once(others):
    with ExitStack() as busy:
        for view in range(turns.AT_ONCE):
            busy.enter_context(turns.turn(f"view {view}"))
        waits(next_one := others.submit(through, turns.turn("one more")))
    next_one.result(LONG)


def test_a_page_begins_when_the_last_has_ended(others, monkeypatch):
    monkeypatch.setattr(turns, "HEAD_START", 2 * LONG)
    with turns.one_by_one():
        waits(next_one := others.submit(through, turns.one_by_one()))
    next_one.result(LONG)


def test_a_slow_page_has_only_a_head_start(others):
    with turns.one_by_one():
        others.submit(through, turns.one_by_one()).result(LONG)


def test_a_page_that_waits_for_its_view_lets_the_next_begin(others, monkeypatch):
    monkeypatch.setattr(turns, "HEAD_START", 2 * LONG)
    entered = threading.Event()

    def open_slow_view():
        with turns.one_by_one():
            entered.set()
            through(turns.turn("slow"))

    with turns.turn("slow"):
        others.submit(open_slow_view)
        assert entered.wait(LONG)
        others.submit(through, turns.one_by_one()).result(LONG)
