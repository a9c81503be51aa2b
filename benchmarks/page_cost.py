"""The server's CPU time and bytes for one control change on each view, and for a drag, beside the floor page.

`python -m benchmarks.page_cost [page ...]`
"""

import asyncio
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from benchmarks.drag_rate import DRAGS
from benchmarks.measure import report
from benchmarks.serving import Server, serve, serve_floor
from benchmarks.student import SLOPE, Student, arrive
from looplab.lessons import catalog
from looplab.lessons.kit.declare.controls import Text
from looplab.lessons.kit.declare.settings import Control

NAME = Text("name", "Your name", "a name of several words", "")
GRID = ("activations", "grid")  # it runs 121 cells at once
ROUNDS, MOVES = 6, 20


async def spend(server: Server, student: Student, controls: Sequence[Control[Any]]) -> tuple[float, int]:
    """CPU seconds for `MOVES` changes, and the most bytes that one sent."""
    start, largest = server.cpu_seconds, 0
    for _ in range(MOVES):
        before = student.received
        await student.move(controls)
        largest = max(largest, student.received - before)
    return server.cpu_seconds - start, largest


async def compare(app: Server, floor: Server, path: str, view: str, controls: Sequence[Control[Any]]) -> bool:
    ours = theirs = 0.0
    largest = 0
    async with arrive(app.port, path, f"view={view}") as student, arrive(floor.port) as other:
        if not path:  # the home page's one control is in a fold
            student.states["record"] = student.state("record", bool_value=True)
            await student.rerun()
        await spend(app, student, controls)  # imports and first-use caches are not a change's cost
        await spend(floor, other, SLOPE)
        for _ in range(ROUNDS):
            seconds, sent = await spend(app, student, controls)
            ours, largest = ours + seconds, max(largest, sent)
            theirs += (await spend(floor, other, SLOPE))[0]
    each = 1000 / (ROUNDS * MOVES)
    name = f"/{path} {view}"
    first = not path or view == next(iter(catalog.COURSE[path].tabs().values()))[0].key  # of a bare address
    most = 15 if (path, view) == GRID else 2 if first else 4
    cheap = report(
        f"{name}: CPU {ours * each:.1f} ms, floor {theirs * each:.1f} ms", ours / theirs, most=most
    )
    return report(f"{name}: most kB sent", largest / 1000, most=100) and cheap


async def drag(app: Server, floor: Server, path: str) -> bool:
    """Each scene of the drag is one that nobody has asked for."""
    how, ours, theirs, scenes = DRAGS[path], 0.0, 0.0, 0
    async with arrive(app.port, path, how.link) as student, arrive(floor.port) as other:
        slider = next(each for each in student.stage[0]["sliders"] if each["key"] == how.key)
        stops = slider.get("stops") or [f"{n:g}" for n in np.linspace(slider["least"], slider["most"], 21)]
        await spend(floor, other, SLOPE)
        for crossing in range(ROUNDS):
            start = app.cpu_seconds
            for text in stops:
                await student.http.get(
                    student.address(**{how.key: text, how.other: str(how.first + crossing)})
                )
            ours, scenes = ours + app.cpu_seconds - start, scenes + len(stops)
            theirs += (await spend(floor, other, SLOPE))[0]
    ours, theirs = 1000 * ours / scenes, 1000 * theirs / (ROUNDS * MOVES)
    return report(
        f"/{path}, a redraw in a drag: CPU {ours:.1f} ms, floor {theirs:.1f} ms", ours / theirs, most=1
    )


async def main(paths: Sequence[str]) -> bool:
    met = []
    with serve() as app, serve_floor() as floor:
        if not paths:
            met.append(await compare(app, floor, "", "home", [NAME]))
        for path in paths or catalog.MENU:
            if path in DRAGS:
                met.append(await drag(app, floor, path))
            for view in catalog.COURSE[path].views:
                if view.listed:
                    met.append(await compare(app, floor, path, view.key, view.controls))
    return all(met)


if __name__ == "__main__":
    sys.exit(not asyncio.run(main(sys.argv[1:])))
