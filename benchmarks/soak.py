"""Students come, upload, move controls and leave. The server's memory must level off, with no error.

`python -m benchmarks.soak [minutes]`
"""

import asyncio
import random
import sys
import time

import numpy as np

from benchmarks.load import PAUSE, controls_of
from benchmarks.measure import report
from benchmarks.serving import Server, files_of, serve
from benchmarks.student import arrive
from benchmarks.uploads import upload
from looplab.lessons import catalog

SEATS = 30  # each is taken by a new student as soon as it is left


def own_file(chance: random.Random) -> bytes:
    """Up to 3 MB of labelled texts that no other student has."""
    words = [f"w{chance.randrange(10**6)}" for _ in range(2000)]
    texts = [
        " ".join(chance.choices(words, k=chance.randint(2, 30)))
        for _ in range(chance.choice([200, 2000, 20_000]))
    ]
    return "".join(["text,label\n", *(f"{text},{len(text) % 2}\n" for text in texts)]).encode()


async def visit(server: Server, chance: random.Random) -> bool:
    """Returns whether this student uploaded a file."""
    path = chance.choice(list(catalog.MENU))
    uploads = path in ("buckets", "train")
    query, seed = "corpus=own" * uploads, chance.getrandbits(32)
    async with arrive(server.port, path, query, seed, files_of(path)) as student:
        if uploads:
            await upload(student, server.port, await asyncio.to_thread(own_file, chance))
        for _ in range(chance.randint(2, 12)):
            await asyncio.sleep(chance.uniform(PAUSE - 1, PAUSE + 1))
            await student.move(controls_of(path))
        if path == "train":
            await student.press("train")
            await student.watch(time.monotonic() + 5)  # and leaves, finished or not
    return uploads


async def main(minutes: float) -> bool:
    for path in catalog.MENU:
        files_of(path)
    end = time.monotonic() + 60 * minutes
    visits: list[bool] = []
    sizes: list[float] = []

    async def seat(server: Server, number: int) -> None:
        chance = random.Random(number)
        await asyncio.sleep(number)
        while time.monotonic() < end:
            visits.append(await visit(server, chance))

    async def weigh(server: Server) -> None:
        while time.monotonic() < end:
            sizes.append(server.megabytes)
            await asyncio.sleep(1)

    with serve() as app:
        await asyncio.gather(weigh(app), *(seat(app, number) for number in range(SEATS)))
        errors = app.log.read_text().count("Traceback")
    quarters = [float(part.mean()) for part in np.array_split(np.array(sizes), 4)]
    print(f"{len(visits)} visits and {sum(visits)} uploads. MB by quarter: {[round(mb) for mb in quarters]}")
    return all(
        [
            report("memory, last quarter over the third", quarters[3] / quarters[2], most=1.05),
            report("most MB", max(sizes), most=600),
            report("errors in the server's log", errors, most=0),
        ]
    )


if __name__ == "__main__":
    sys.exit(not asyncio.run(main(float(sys.argv[1]) if sys.argv[1:] else 20)))
