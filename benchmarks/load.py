"""A lecture hall over real websockets, beside the floor page. It takes about twenty minutes.

`python -m benchmarks.load [part ...]`, with the parts that the last lines of this file name.
"""

import asyncio
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from websockets.exceptions import WebSocketException

from benchmarks.crowds import class_file, formulas_and_tokenizers, heaviest, one_map, small_uploads
from benchmarks.in_class import dragging, reloading, reveal
from benchmarks.measure import report
from benchmarks.serving import FLOOR, Server, files_of, serve, serve_floor
from benchmarks.student import SLOPE, arrive
from looplab.lessons import catalog
from looplab.lessons.kit.declare.settings import Control

ARRIVAL, LESSON, PAUSE = 10, 30, 3  # seconds: for all to arrive, for moving, and between one student's moves


@dataclass
class Outcome:
    waits: list[float] = field(default_factory=list)
    lost: int = 0  # students who didn't get in, or whose move went unanswered
    megabytes: float = 0

    @property
    def p95(self) -> float:
        """In ms."""
        return 1000 * float(np.percentile(self.waits, 95))

    def __str__(self) -> str:
        return f"median {1000 * np.median(self.waits):.0f}, p95 {self.p95:.0f} ms"


def controls_of(path: str) -> Sequence[Control[Any]]:
    return catalog.COURSE[path].views[0].controls if path else SLOPE


async def teach(server: Server, path: str, students: int, seed: int = 0) -> Outcome:
    """Each student arrives, and then moves a control about every `PAUSE` seconds."""
    files = files_of(path, script="app.py" if path else FLOOR)
    outcome, end = Outcome(), time.monotonic() + ARRIVAL + LESSON

    async def attend(seat: int) -> None:
        await asyncio.sleep(ARRIVAL * seat / students)
        try:
            async with arrive(server.port, path, seed=1000 * seed + seat, files=files) as student:
                while (pause := student.random.uniform(PAUSE - 1, PAUSE + 1)) < end - time.monotonic():
                    await asyncio.sleep(pause)
                    outcome.waits.append(await student.move(controls_of(path)))
                await asyncio.sleep(end - time.monotonic())  # nobody leaves early
        except (TimeoutError, OSError, WebSocketException):
            outcome.lost += 1

    async def weigh() -> None:
        while time.monotonic() < end:
            outcome.megabytes = max(outcome.megabytes, server.megabytes)
            await asyncio.sleep(0.5)

    async with arrive(server.port, path, files=files) as instructor:  # who opened the page before the class
        await instructor.watch(end)
    end = time.monotonic() + ARRIVAL + LESSON
    await asyncio.gather(weigh(), *map(attend, range(students)))
    return outcome


def compare(what: str, ours: Outcome, theirs: Outcome, most: float) -> bool:
    quick = report(f"{what}: {ours} against {theirs}", ours.p95 / theirs.p95, most=most)
    return report(f"{what}: students lost, in {len(ours.waits)} moves", ours.lost, most=0) and quick


async def classes() -> list[bool]:
    with serve() as app, serve_floor() as floor:
        least = await teach(floor, "", 30)
        return [compare(f"30 on /{path}", await teach(app, path, 30), least, 3) for path in catalog.MENU]


async def hall() -> list[bool]:
    with serve() as app, serve_floor() as floor:
        ours, least = await teach(app, "adam", 120), await teach(floor, "", 120)
    return [compare("120 on /adam", ours, least, 6), report("120 on /adam: MB", ours.megabytes, most=600)]


async def training() -> list[bool]:
    end, finished = 0.0, 0

    async def train(server: Server, seat: int) -> None:
        nonlocal finished
        async with arrive(server.port, "train", seed=seat) as student:
            while time.monotonic() < end:
                student.query = f"lr={student.random.uniform(0.002, 0.01)}"  # so that no run can be reused
                await student.rerun()
                await student.press("train")
                await student.watch(end)
                finished += not student.topics

    with serve() as app:
        async with arrive(app.port, "train") as instructor:
            await instructor.watch(time.monotonic() + LESSON)
        quiet = await teach(app, "adam", 30)
        end, start = time.monotonic() + ARRIVAL + LESSON, app.cpu_seconds
        trainers = asyncio.gather(*(train(app, seat) for seat in range(10)))
        busy = await teach(app, "adam", 30, seed=1)
        await trainers
        report("10 training: share of a core in use", (app.cpu_seconds - start) / (ARRIVAL + LESSON))
    return [
        compare("30 on /adam while 10 train", busy, quiet, 1.5),
        report("runs finished", finished, least=1),
    ]


async def capacity() -> list[bool]:
    """How the wait grows when the server has one core."""
    for students in (120, 160, 200, 280):
        with serve() as app:
            for thread in psutil.Process(app.process.pid).threads():
                psutil.Process(thread.id).cpu_affinity([0])
            outcome = await teach(app, "adam", students)
        report(
            f"one core, {students} on /adam, {outcome.lost} lost, {outcome.megabytes:.0f} MB: p95 ms",
            outcome.p95,
        )
        if outcome.p95 > 1000:
            break
    return []


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (
            classes,
            hall,
            training,
            dragging,
            reloading,
            reveal,
            one_map,
            heaviest,
            class_file,
            formulas_and_tokenizers,
            small_uploads,
            capacity,
        )
    }
    verdicts = [met for name in sys.argv[1:] or parts for met in asyncio.run(parts[name]())]
    sys.exit(not all(verdicts))
