"""Work waits for its turn, and only for that."""

import asyncio
import threading
import time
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


@pytest.mark.parametrize("first", ["", "a view"])
@pytest.mark.parametrize("second", ["", "a view", "another view"])
def test_a_run_begins_when_the_last_has_ended(others, monkeypatch, first, second):
    monkeypatch.setattr(turns, "HEAD_START", 2 * LONG)
    with turns.one_by_one(first):
        waits(next_one := others.submit(through, turns.one_by_one(second)))
    next_one.result(LONG)


def test_a_slow_page_has_only_a_head_start(others):
    with turns.one_by_one():
        others.submit(through, turns.one_by_one()).result(LONG)


@pytest.mark.parametrize("crowd", ["", "a view"], ids=["pages", "figures"])
def test_a_figure_does_not_wait_for_all_of_a_crowd_that_came_before_it(monkeypatch, crowd):
    monkeypatch.setattr(turns, "HEAD_START", 2 * LONG)
    order = []

    def run(view):
        with turns.one_by_one(view):
            order.append(view)
            time.sleep(0.02)

    with ThreadPoolExecutor(41) as threads, turns.one_by_one():
        waits([threads.submit(run, crowd) for _ in range(40)][-1])
        waits(threads.submit(run, "mine"))
    assert len(order) == 41
    assert order.index("mine") < 20


def test_a_page_begins_when_the_event_loop_has_sent_the_last_one(others, monkeypatch):
    monkeypatch.setattr(turns, "HEAD_START", 2 * LONG)
    unsent = list(range(60))

    def enter():
        with turns.one_by_one():
            return len(unsent)

    async def serve():
        monkeypatch.setattr(turns, "event_loop", asyncio.get_running_loop())
        page = asyncio.wrap_future(others.submit(enter))
        while unsent:  # as Streamlit does
            time.sleep(0.002)
            unsent.pop()
            await asyncio.sleep(0)
        return await page

    with ThreadPoolExecutor(1) as thread:  # Playwright may have an event loop in this one
        assert thread.submit(asyncio.run, serve()).result(LONG) == 0


@pytest.mark.parametrize("seconds_so_far", [0, 3 * LONG])
def test_a_run_lets_the_next_begin_only_if_its_view_is_slow(others, monkeypatch, seconds_so_far):
    monkeypatch.setattr(turns, "HEAD_START", 2 * LONG)
    entered = threading.Event()

    def open_view():
        with turns.one_by_one():
            entered.set()
            through(turns.turn("busy"))

    with turns.turn("busy"):
        turns._began["busy"] -= seconds_so_far
        others.submit(open_view)
        assert entered.wait(LONG)
        next_one = others.submit(through, turns.one_by_one())
        next_one.result(LONG) if seconds_so_far else waits(next_one)
    next_one.result(LONG)
