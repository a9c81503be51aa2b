"""One visitor's own corpus or vectors. They live in the store, under keys that only this object knows."""

import ctypes
import platform
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Generic

from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from looplab.engine.checks import InputError
from looplab.engine.reading import Scanner
from looplab.engine.reading.limits import MB
from looplab.lessons.server.loaded import Data, File, Loaded, store

SWEEP_EVERY = 10  # seconds
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h


def _secret() -> str:
    return f"own-{secrets.token_hex(12)}"


@dataclass
class Shelf(Generic[Data]):
    """The last file that could be read. A refused one waits beside it, to be tried with other choices."""

    scan: Scanner[Data]
    present: Callable[[], bool]  # whether the visitor is still connected
    error: str = ""  # why the last file was refused
    key: str = ""  # of the data; empty until a file has been read
    refused_key: str = field(default_factory=_secret)

    @property
    def loaded(self) -> Loaded[Data] | None:
        loaded: Loaded[Data] | None = store().get(self.key)
        return loaded

    @property
    def refused(self) -> File | None:
        file: File | None = store().get(self.refused_key)
        return file

    def offer(self, file: File) -> bool:
        """Read a file in place of the last. If it is refused, the last one stays and `error` says why."""
        self.dismiss()
        earlier = self.loaded
        again = earlier and earlier.file and earlier.file.content is file.content
        try:
            # Counting the bytes first makes a full server refuse at once, where it would queue them.
            store().put(self.refused_key, file, 0 if again else file.size, self.present)
            value, report = file.read(self.scan)
            store().drop(self.refused_key)
            loaded = Loaded(value, file.name, _secret(), False, report, file)
            loaded.keep(self.present, replaces=self.key)
        except InputError as error:
            self.error = f"{file.name} was not read. {error}"
            return False
        self.key = loaded.key
        return True

    def dismiss(self) -> None:
        """Forget the refused file."""
        self.error = ""
        store().drop(self.refused_key)

    def clear(self) -> None:
        self.dismiss()
        store().drop(self.key)
        self.key = ""


def connected(tab: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(tab)


@cache
def start_sweeping() -> None:
    """From now on, free what visitors leave behind, also while nobody else calls."""
    if not runtime.exists():
        return
    if platform.libc_ver()[0] == "glibc":
        # Left alone, it learns to keep freed blocks of up to 32 MB, and a server grows with every upload.
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 4 * MB)
        ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 8 * MB)
    if isinstance(inbox := runtime.get_instance().uploaded_file_mgr, MemoryUploadedFileManager):
        threading.Thread(target=_sweep, args=(inbox,), name="sweep", daemon=True).start()


def _sweep(inbox: MemoryUploadedFileManager) -> None:
    while True:
        time.sleep(SWEEP_EVERY)
        store().sweep()
        # A file that arrived just as its visitor's connection dropped is never handed to the page.
        for tab in list(inbox.file_storage):
            if not connected(tab):
                inbox.remove_session_files(tab)
