"""A page asks for a fragment during a move to another page, or as a run ends. The page arrives whole."""

import asyncio
from contextlib import suppress

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.serving import serve
from benchmarks.student import arrive, event

STORE = "memory-looplab.progress"  # it stands at the same position on every lesson's page


@pytest.fixture(scope="module")
def server():
    with serve() as running:
        yield running
        assert running.errors == []


async def ask(student, page, fragment="", pressed=()):
    message = BackMsg()
    message.rerun_script.page_script_hash, message.rerun_script.fragment_id = page, fragment
    message.rerun_script.widget_states.widgets.extend(pressed)
    await student.socket.send(message.SerializeToString())


def test_no_two_pages_share_a_fragment(server):
    async def fragments_of(path):
        async with arrive(server.port, path) as student:
            return set(student.fragments.values()) - {""}

    adam, buckets = (asyncio.run(fragments_of(path)) for path in ("adam", "buckets"))
    assert len(adam) > 3
    assert adam.isdisjoint(buckets)


def test_the_server_never_answers_for_a_page_that_it_has_left(server):
    """A browser clears the page whenever a run begins under another page's name."""

    async def pages_of_the_runs():
        async with arrive(server.port, "adam") as student:
            old, store, pages = student.page_hash, student.fragments[STORE], []
            await ask(student, old, pressed=[student.state("onward", trigger_value=True)])
            while (await student.until("new_session")).new_session.page_script_hash == old:
                pass
            await ask(student, old, store)  # Train's first run has begun, and takes long on a new server
            with suppress(TimeoutError):
                while True:
                    begun = await asyncio.wait_for(student.until("new_session"), 5)
                    pages.append(begun.new_session.page_script_hash)
            return old, pages

    old, pages = asyncio.run(pages_of_the_runs())
    assert old not in pages


def test_a_request_at_the_end_of_a_run_loses_none_of_that_run(server):
    async def ends_of_the_runs():
        async with arrive(server.port, "pacing") as student:
            seconds, store, ends = await student.rerun(), student.fragments[STORE], []
            for _ in range(300):
                await ask(student, student.page_hash)
                await asyncio.sleep(student.random.uniform(0.3, 1.2) * seconds)
                await ask(student, student.page_hash, store)
                ends.append((await student.until("script_finished")).script_finished)
                with suppress(TimeoutError):
                    await asyncio.wait_for(student.until("script_finished"), 1)
                seconds = await student.rerun()
            return ends

    ends = asyncio.run(ends_of_the_runs())
    assert ends.count(ForwardMsg.FINISHED_SUCCESSFULLY) == len(ends)


@pytest.mark.parametrize(("key", "name"), [(STORE, "stored"), ("stage", "event")])
def test_a_report_that_waits_while_the_server_changes_the_page_raises_nothing(server, key, name):
    async def page_after(delay):
        async with arrive(server.port, "adam") as student:
            report, fragment = event(student.widgets[key][1].id, name, {}), student.fragments[key]
            await ask(student, student.page_hash, pressed=[student.state("onward", trigger_value=True)])
            await asyncio.sleep(delay)
            await ask(student, student.page_hash, fragment, [report])
            whole = ForwardMsg.FINISHED_SUCCESSFULLY
            while (await student.until("script_finished")).script_finished != whole:
                pass  # a student raises when an error arrives
            return "train" in student.widgets

    arrived = [asyncio.run(page_after(delay)) for delay in (0.002, 0.004, 0.008, 0.012)]
    assert any(arrived)
