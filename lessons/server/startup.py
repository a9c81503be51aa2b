"""What a server does once, to keep its memory and its pauses small."""

import ctypes
import gc
import platform
import threading
import time
from collections.abc import Callable
from functools import cache

from looplab.engine.reading.limits import MB
from looplab.lessons.server import streamlit_internals
from looplab.lessons.server.loaded import store
from looplab.lessons.server.memory import budget

SWEEP_EVERY = 5  # seconds; also the least time that a browser has to fetch a download
# A full garbage collection stops a server with 120 visitors for 0.2 s, and Python would make one every 3 s.
# So one that is due waits for a quiet moment. Both numbers count the smaller collections since the last.
DUE, OVERDUE = 10, 100
QUIET = 0.1  # the share of a core in use
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h


@cache
def prepare(upload_limit_mb: int) -> None:
    """Takes effect once a process. Call it when the lessons have been imported."""
    store().budget = budget(upload_limit_mb)
    # Modules never become garbage, but going through them would stop the server for 0.1 s at a time.
    gc.freeze()
    if not streamlit_internals.serving():
        return
    gc.set_threshold(*gc.get_threshold()[:2], OVERDUE)
    if platform.libc_ver()[0] == "glibc":
        # Left alone, it learns to keep freed blocks of up to 32 MB, and a server grows with every upload.
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 4 * MB)
        ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 8 * MB)
    tidy_downloads = streamlit_internals.take_over_tidying(streamlit_internals.media_files())
    threading.Thread(target=_sweep, args=[tidy_downloads], name="sweep", daemon=True).start()


def _sweep(tidy_downloads: Callable[[], None]) -> None:
    """Frees what visitors leave behind, also while nobody else calls."""
    while True:
        used = time.process_time()
        time.sleep(SWEEP_EVERY)
        if time.process_time() - used < QUIET * SWEEP_EVERY and gc.get_count()[2] >= DUE:
            gc.collect()
        store().sweep()
        streamlit_internals.forget_abandoned_uploads()
        tidy_downloads()
