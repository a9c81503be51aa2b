"""What a whole class does at one moment: drag a slider, vote, see a reveal, follow the host and reconnect."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from urllib.parse import parse_qs

import numpy as np

from benchmarks.measure import report
from benchmarks.serving import Server, serve
from benchmarks.student import Student, arrive
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.declare.shared_controls import LR

DRAG_SECONDS, CLASS = 8, 200
QUESTION = COURSE["adam"].experiments[0]


async def _drag(student: Student) -> float:
    """Sends a new value whenever the last is answered, and returns the redraws a second."""
    end, count = time.monotonic() + DRAG_SECONDS, 0
    while time.monotonic() < end:
        await student.set(LR, round(student.random.uniform(0.01, 0.5), 4), final=False)
        count += 1
    await student.set(LR, 0.123)  # raises unless the link then has it
    return count / DRAG_SECONDS


async def dragging() -> list[bool]:
    met = []
    with serve() as app:
        for count, least in ((10, 3), (30, None)):
            async with AsyncExitStack() as hall:
                seats = [
                    await hall.enter_async_context(arrive(app.port, "adam", seed=n)) for n in range(count)
                ]
                rates = await asyncio.gather(*map(_drag, seats))
            what = f"{count} drag at once and keep their last value: fewest redraws a second"
            met.append(report(what, min(rates), least=least))
    return met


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
