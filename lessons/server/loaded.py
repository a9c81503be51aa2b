"""A corpus, a set of vectors or a tokenizer that the server holds, and the reading of files into that."""

import hashlib
import io
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import BinaryIO, Generic, TypeVar, cast

from looplab.engine.checks import InputError
from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.reading import Options, Report, Scanner
from looplab.engine.reading.archive import member_names
from looplab.lessons.server.memory import Claim, Store, budget
from looplab.lessons.server.vocabulary import Vocabulary

Data = TypeVar("Data", Corpus, Vectors)  # what a file is read into
Held = TypeVar("Held", bound=Corpus | Vectors | Vocabulary)
T = TypeVar("T")

READING = threading.Lock()  # one file at a time, so that only one such peak exists


@cache
def store() -> Store:
    """The server's one store. `startup.lifespan` gives it the budget for the server's upload limit."""
    return Store(budget())


@dataclass(frozen=True)
class File:
    """An upload's bytes, or the path of a file on the server, with the choices to read it by."""

    name: str
    content: bytes | Path = field(repr=False)
    options: Options = field(default_factory=Options)

    @property
    def size(self) -> int:
        """The memory it takes."""
        return len(self.content) if isinstance(self.content, bytes) else 0

    def read(self, scan: Scanner[Data]) -> tuple[Data, Report]:
        options = replace(self.options, memory=store().budget.reading)
        with READING, self.opened() as file:
            return scan(file, self.name, options)

    def digest(self) -> str:
        with self.opened() as file:
            return hashlib.file_digest(cast(io.BufferedReader, file), "sha256").hexdigest()

    @cached_property
    def members(self) -> list[str]:
        """The files in it, if it is a zip archive. They can be offered even after one was refused."""
        with suppress(InputError), self.opened() as file:
            return member_names(file)
        return []

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        content = self.content
        try:
            with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file:
                yield file
        except OSError as error:
            raise InputError(f"The file can't be read ({error.strerror}).") from error


@dataclass(frozen=True, eq=False)
class Loaded(Generic[Held]):
    """Data in the store. Hold it for one run only, or the budget can't free it."""

    value: Held
    name: str  # a user's text, for uploads
    key: str  # identifies this content, for caches
    shared: bool  # False for what belongs to one visitor
    report: Report
    file: File | None = None  # where the choices in `report` can be overruled
    credit: str = ""
    digest: str = ""  # of a class file's content, since the file may be replaced under the same name

    def derived(self, name: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, kept under `name` beside the data: counted in the budget, and dropped with it."""
        return store().derived(self.key, name, compute)

    def keep(
        self, present: Callable[[], bool] | None = None, replaces: str = "", claim: Claim | None = None
    ) -> None:
        """Put it in the store, or raise InputError if there is no room."""
        size = footprint(self.value) + (self.file.size if self.file else 0)
        store().put(self.key, self, size, present, replaces, claim)


def footprint(data: Corpus | Vectors | Vocabulary) -> int:
    """The bytes that data takes. This also computes the lengths or the index, which every page needs."""
    if isinstance(data, Vocabulary):
        return data.nbytes
    if isinstance(data, Vectors):
        index = sys.getsizeof(data.index) + 32 * len(data.index)
        return data.matrix.nbytes + index + sum(map(sys.getsizeof, data.words)) + 16 * len(data)
    strings = sum(map(sys.getsizeof, data.texts)) + sum(map(sys.getsizeof, set(data.labels or ())))
    return data.lengths.nbytes + strings + 24 * len(data)  # two lists, and each string's rounding
