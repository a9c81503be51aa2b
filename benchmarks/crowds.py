"""The server's peak memory, at the repository's defaults, when a class does something heavy at once."""

import asyncio
import hashlib
import tempfile
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

from benchmarks.measure import report
from benchmarks.reading import write
from benchmarks.serving import Server, files_of, serve
from benchmarks.student import Student, arrive
from benchmarks.uploads import HOST_MB, lesson
from benchmarks.worst_case import dearest
from looplab.engine.reading.limits import MB
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.declare.settings import Settings

STUDENTS, ROWS = 120, 600_000


async def _open_at_once(app: Server, what: str, path: str, queries: Sequence[str]) -> bool:
    """A student who is not answered ends the run with a TimeoutError. A bystander is on another lesson."""

    async def open_link(hall: AsyncExitStack, query: str) -> float:
        start = time.perf_counter()
        await hall.enter_async_context(arrive(app.port, path, query, files=files))
        return time.perf_counter() - start

    async def carry_on(student: Student) -> None:
        while True:
            others.append(await student.move(COURSE[student.path].views[0].controls))
            await asyncio.sleep(0.5)

    others: list[float] = []
    files = files_of(path)
    async with AsyncExitStack() as hall:
        other = await hall.enter_async_context(arrive(app.port, "adam" if path == "pacing" else "pacing"))
        bystander = asyncio.create_task(carry_on(other))
        waits = await asyncio.gather(*(open_link(hall, query) for query in queries))
        bystander.cancel()
    waited = f"median {np.median(waits):.1f} s, p95 {np.percentile(waits, 95):.1f} s"
    meanwhile = f"a bystander's median {np.median(others or [np.nan]):.2f} s"
    return report(f"{what}: {waited}, {meanwhile}; peak MB", app.peak_megabytes, most=HOST_MB)


def _heaviest_link(each: Lesson) -> dict[str, str]:
    views = [view for view in each.views if view.listed]
    found = [(*dearest(view, view.draw), view.key) for view in views if view.draw]
    settings, _, key = max(found, key=lambda entry: entry[1])
    return _link(each, key, settings)


def _link(each: Lesson, view: str, settings: Settings) -> dict[str, str]:
    return {"view": view} | {c.key: c.write(settings[c]) for c in each.controls if c.key in settings.given}


async def heaviest() -> list[bool]:
    """Each student has another seed, so that no cache can answer for all."""
    met = []
    for each in COURSE.lessons:
        query = _heaviest_link(each)
        queries = [urlencode(query | {"seed": str(seat % 100)}) for seat in range(STUDENTS)]
        with serve() as app:
            met.append(
                await _open_at_once(app, f"{STUDENTS} on /{each.path} {query['view']}", each.path, queries)
            )
    return met


async def one_map() -> list[bool]:
    """A class opens one link, to the heaviest map, beside a class that opens the first view."""
    view, files = COURSE["adam"].view("map"), files_of("adam")
    assert view.draw
    dear = _link(COURSE["adam"], view.key, dearest(view, view.draw)[0])

    async def seconds(query: str) -> float:
        with serve() as app:
            async with AsyncExitStack() as hall:
                await hall.enter_async_context(arrive(app.port, "adam", files=files))  # the instructor
                start = time.perf_counter()
                arriving = (arrive(app.port, "adam", query, files=files) for _ in range(STUDENTS))
                await asyncio.gather(*map(hall.enter_async_context, arriving))
                return time.perf_counter() - start

    # In this order, a machine that is getting slower or faster affects both alike.
    first, second, third, fourth = [
        await seconds(query) for query in (urlencode(dear), "", "", urlencode(dear))
    ]
    ours, usual = (first + fourth) / 2, (second + third) / 2
    return [report(f"{STUDENTS} open one map: {ours:.1f} s, against {usual:.1f} s", ours / usual, most=1.5)]


async def class_file() -> list[bool]:
    met = []
    with tempfile.TemporaryDirectory() as folder:
        lengths = np.random.default_rng(0).lognormal(2.3, 0.6, ROWS).astype(int) + 1
        rows = (f"{' '.join(['ab'] * length)},{row % 2}\n" for row, length in enumerate(lengths))
        Path(folder, "big.csv").write_text("text,label\n" + "".join(rows))
        corpus = "corpus=class-" + hashlib.sha256(b"big.csv").hexdigest()[:10]
        with serve(env={"LOOPLAB_DATA": folder}) as app:
            async with arrive(app.port, "buckets", corpus) as instructor:
                await instructor.watch(time.monotonic() + 120)
                assert "corpus-details" in instructor.widgets, "the class file did not load"
            for view in [*(view.key for view in COURSE["buckets"].views if view.listed), "code"]:
                queries = [f"{corpus}&view={view}&batch_size={seat + 2}" for seat in range(STUDENTS)]
                met.append(
                    await _open_at_once(app, f"{STUDENTS} on {ROWS:,} rows, {view}", "buckets", queries)
                )
    return met


async def formulas_and_tokenizers() -> list[bool]:
    """This part downloads the two tokenizers from the model hub."""
    tokenizers = ["bert", "gpt2"]
    with serve(env={"LOOPLAB_OFFLINE": "0"}) as app:
        for name in tokenizers:
            async with arrive(app.port, "buckets", f"corpus=samples&tokenizer={name}") as instructor:
                await instructor.watch(time.monotonic() + 120)
                assert "tokenizer-retry" not in instructor.widgets, f"{name} did not load"
        losses = [urlencode({"loss": f"x^2 + {seat + 2}*y^2 + sin(x*y)"}) for seat in range(STUDENTS)]
        cuts = [f"corpus=samples&view=tokens&tokenizer={tokenizers[seat % 2]}" for seat in range(STUDENTS)]
        return [
            await _open_at_once(app, f"{STUDENTS}, each with a typed loss", "adam", losses),
            await _open_at_once(app, "and then with a tokenizer from the hub", "buckets", cuts),
        ]


async def small_uploads() -> list[bool]:
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "data.csv"), "CSV", 60_000)
        content = path.read_bytes()[: 3 * MB].rpartition(b"\n")[0]
    with serve() as app:
        taken = report("30 upload 3 MB at once: taken", await lesson(app.port, content), least=30)
        return [taken, report("30 upload 3 MB at once: peak MB", app.peak_megabytes, most=HOST_MB)]
