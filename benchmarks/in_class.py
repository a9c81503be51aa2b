"""What a whole class does at one moment: drag a slider, vote, see a reveal, follow the host and reconnect."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import Any
from urllib.parse import parse_qs

import numpy as np

from benchmarks.measure import report
from benchmarks.serving import Server, files_of, serve, throttled, with_few_files
from benchmarks.student import Student, arrive
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.guides import guide_of
from looplab.lessons.kit.declare.shared_controls import LR

DRAG_SECONDS, CLASS = 8, 200
ROUND_TRIP, AT_ONCE, HAND = 0.1, 4, 10  # seconds; requests, as in web/scenes.js; stops a second
QUESTION = COURSE["adam"].experiments[0]


async def _drag(student: Student, slider: dict[str, Any]) -> float:
    """Redraws a second while a hand goes to and fro, each from its own stop. Then it lets go.

    It is harder on the server than a browser, which keeps the scenes that it has seen.
    """
    there_and_back = [*slider["stops"], *slider["stops"][-2:0:-1]]
    start, shown = student.random.randrange(len(there_and_back)), [-1]
    under_way: set[asyncio.Task[None]] = set()

    async def fetch(count: int) -> None:
        await asyncio.sleep(ROUND_TRIP / 2)
        text = there_and_back[(start + count) % len(there_and_back)]
        await student.http.get_as_sent(student.address(**{slider["key"]: text}))
        await asyncio.sleep(ROUND_TRIP / 2)
        if count > shown[-1] and time.monotonic() < end:  # a scene that has been overtaken is not drawn
            shown.append(count)

    end, count = time.monotonic() + DRAG_SECONDS, 0
    while time.monotonic() < end:
        under_way = {task for task in under_way if not task.done() or task.result()}
        if len(under_way) < AT_ONCE:
            under_way.add(asyncio.create_task(fetch(count)))
        count += 1
        await asyncio.sleep(1 / HAND)
    await asyncio.gather(*under_way)
    await student.set(LR, 0.123)  # raises unless the link then has it
    return (len(shown) - 1) / DRAG_SECONDS


async def dragging() -> list[bool]:
    guide = guide_of(COURSE["adam"])
    assert guide
    step = next(number for number, step in enumerate(guide.steps, 1) if step.controls[:1] == (LR.key,))
    with serve() as app:
        async with AsyncExitStack() as hall:
            seats = [
                await hall.enter_async_context(arrive(app.port, "adam", f"step={step}", n)) for n in range(30)
            ]
            with throttled(app, 1 / 4):
                rates = await asyncio.gather(*(_drag(each, each.stage[0]["sliders"][0]) for each in seats))
    what = f"30 drag on step {step} of the guide, on a quarter of a core: fewest redraws a second"
    return [report(what, min(rates), least=5)]


async def reloading() -> list[bool]:
    """A Mac's usual limit on open files. A session keeps some of its files for a while after a reload."""
    files = files_of("adam")
    with serve(command=with_few_files(256)) as app:
        for fetched in (files, [file for file in files if not file.startswith(("/static/", "/component/"))]):
            async with AsyncExitStack() as hall:
                arriving = (
                    hall.enter_async_context(arrive(app.port, "adam", files=fetched)) for _ in range(CLASS)
                )
                students = await asyncio.gather(*arriving, return_exceptions=True)
                inside = sum(isinstance(each, Student) and "stage" in each.widgets for each in students)
            if inside < CLASS:
                errors = {repr(each) for each in students if not isinstance(each, Student)}
                print("Errors:", *errors, *app.errors)
                break
    return [report(f"{CLASS} join and reload under a soft limit of 256 files: got in", inside, least=CLASS)]


def _waits(what: str, seconds: Sequence[float], most: float) -> bool:
    return report(
        f"{what}: median {np.median(seconds):.2f} s, p95", float(np.percentile(seconds, 95)), most=most
    )


async def _join(hall: AsyncExitStack, app: Server, query: str, browser: str) -> Student:
    student = await hall.enter_async_context(arrive(app.port, "adam", query))
    await student.be(browser)
    return student


async def _vote(student: Student) -> None:
    choice = student.state(f"prediction-{QUESTION.id}", string_value=QUESTION.say(QUESTION.answer.text))
    await student.rerun(choice, student.state(student.key_of("Predict and run"), trigger_value=True))


async def _after(host: Student, key: str, students: Sequence[Student], *texts: str) -> list[list[float]]:
    """For each text, the seconds from the host's press until each student was sent it."""
    looking = asyncio.gather(*(student.look_out_for(*texts) for student in students))
    start = time.perf_counter()
    await host.press(key)
    waits: list[list[float]] = (np.array(await looking).T - start).tolist()
    return waits


async def reveal() -> list[bool]:
    """A student who is never sent the news ends the run with a TimeoutError."""
    with serve() as app:
        async with AsyncExitStack() as desk:
            host = await _join(desk, app, f"experiment={QUESTION.id}", "host")
            await host.press(host.key_of("Share"))
            await host.rerun(
                host.state("open-room", trigger_value=True), fragment=host.fragments["open-room"]
            )
            assert parse_qs(host.query)["room"]
            async with AsyncExitStack() as hall:
                students = [await _join(hall, app, host.query, f"student {n}") for n in range(CLASS)]
                start = time.perf_counter()
                await asyncio.gather(*map(_vote, students))
                met = [report(f"{CLASS} vote at once: seconds", time.perf_counter() - start, most=10)]
            # Every connection has now dropped. A new session is the worst that can await one that comes back.
            async with AsyncExitStack() as hall:
                back = (_join(hall, app, host.query, f"student {n}") for n in range(CLASS))
                students = await asyncio.gather(*back)
                asked_again = sum(f"prediction-{QUESTION.id}" in student.widgets for student in students)
                met.append(report(f"{CLASS} reconnect at once: votes forgotten", asked_again, most=0))
                verdict, figure = await _after(host, "reveal", students, "You were right", "-stage")
                met += [_waits("a reveal's verdict", verdict, 3), _waits("a reveal's figure", figure, 6)]
                news, page = await _after(host, "next-experiment", students, "moving on", "-prediction-")
                return [*met, _waits("the host's move", news, 3), _waits("the next question", page, 6)]
