"""A server that only shows pages loads none of the large libraries that downloads and files need."""

import asyncio

import psutil

from benchmarks.serving import serve
from benchmarks.student import arrive
from looplab.lessons.catalog import MENU


def test_no_first_screen_loads_pandas_or_pyarrow():
    async def open_every_page(port):
        for path in ("", *MENU, "practice", "teach"):
            async with arrive(port, path):
                pass

    with serve() as server:
        asyncio.run(open_every_page(server.port))
        files = [each.path for each in psutil.Process(server.process.pid).memory_maps()]
    loaded = {name for name in ("numpy", "pandas", "pyarrow") if any(f"/{name}/" in file for file in files)}
    assert loaded == {"numpy"}
