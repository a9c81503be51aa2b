"""What a server does once, to let a class in and to keep its memory and its pauses small."""

import asyncio
import ctypes
import gc
import platform
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st

from looplab.engine.reading.limits import MB
from looplab.lessons.server import turns
from looplab.lessons.server.loaded import store
from looplab.lessons.server.memory import budget
from looplab.lessons.server.streamlit_internals import (
    forget_abandoned_uploads,
    guard_fragment_runs,
    read_theme_once,
)

OPEN_FILES = 10_240  # the most that macOS grants. Each student takes about ten, and keeps three for a while.
SWEEP_EVERY = 5  # seconds
# A full garbage collection stops a server with 120 visitors for 0.2 s, and Python would make one every 3 s.
# So one that is due waits for a quiet moment. Both numbers count the smaller collections since the last.
DUE, OVERDUE = 2, 30
YOUNG = 5000  # new objects between the smallest collections. At Python's 700, a run's garbage grows old.
QUIET = 0.1  # the share of a core in use
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    _allow_open_files()
    turns.event_loop = asyncio.get_running_loop()
    guard_fragment_runs(turns.event_loop)
    read_theme_once()
    store().budget = budget(st.get_option("server.maxUploadSize"))
    # Its components register as it is imported, which works only once Streamlit has started.
    import_module("looplab.lessons.kit.page.lesson_page")
    # Modules never become garbage, but going through them would stop the server for 0.1 s at a time.
    gc.freeze()
    gc.set_threshold(YOUNG, 10, OVERDUE)
    if GLIBC:
        # Left alone, it learns to keep freed blocks of up to 32 MB, and a server grows with every upload.
        GLIBC.mallopt(M_MMAP_THRESHOLD, 4 * MB)
        GLIBC.mallopt(M_TRIM_THRESHOLD, 8 * MB)
    threading.Thread(target=_sweep, name="sweep", daemon=True).start()
    yield


def _allow_open_files() -> None:
    """Raises the soft limit, which is usually 256 on macOS and 1,024 on Linux. Windows has none."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _sweep() -> None:
    """Frees what visitors leave behind, also while nobody else calls."""
    while True:
        used = time.process_time()
        time.sleep(SWEEP_EVERY)
        if time.process_time() - used < QUIET * SWEEP_EVERY and gc.get_count()[2] >= DUE:
            gc.collect()
        store().sweep()
        forget_abandoned_uploads()
        if GLIBC:
            GLIBC.malloc_trim(0)  # it keeps freed memory that lies between blocks in use
