"""Connections that drop during an upload, against a real server."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import psutil

from benchmarks.serving import serve
from benchmarks.student import arrive
from benchmarks.uploads import put, upload
from tests.files import ROWS, table

CONTENT = table(ROWS * 20_000).encode()  # large enough to be spooled to disk on its way in


def holds_a_file(server):
    with build_opener(ProxyHandler({})).open(
        f"{server.url}/_stcore/metrics?families=cache_memory_bytes"
    ) as stats:
        return b"UploadedFileManager" in stats.read()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return condition()


async def drop_connections(server):
    process = psutil.Process(server.process.pid)
    async with arrive(server.port, "buckets", "corpus=own") as student:
        before = process.num_fds()
        for _ in range(12):
            put(server.port, student.session, CONTENT, cut_at=3_000_000)
        assert await upload(student, server.port, CONTENT)
        assert not holds_a_file(server)  # it has moved into the budget
        assert eventually(lambda: process.num_fds() < before + 6)
    async with arrive(server.port, "buckets", "corpus=own") as student:
        put(server.port, student.session, CONTENT)  # it arrives, but the page never hears of it
        assert eventually(lambda: holds_a_file(server))
    assert eventually(lambda: not holds_a_file(server))


def test_a_connection_dropped_during_an_upload_leaks_nothing():
    # In a thread, since the browser tests may have left an event loop running in this one.
    with serve() as server, ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, drop_connections(server)).result()
