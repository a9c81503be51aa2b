"""Data that everyone shares: the samples, the downloads and the class's files. Each loads once a server."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Generic

from looplab.engine.checks import InputError
from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.reading import Options, Report, Scanner, scan_corpus, scan_vectors
from looplab.lessons.server import downloads
from looplab.lessons.server.folder import class_files
from looplab.lessons.server.loaded import Data, File, Held, Loaded, store

RETRY_AFTER = 300  # seconds for which a failure stands, unless someone asks to try again
PATIENCE = 0.5  # seconds that a page waits for a new job before it shows progress instead

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source(Generic[Held]):
    key: str  # in the store
    name: str
    load: Callable[[downloads.Progress], tuple[Held, Report]]
    hint: str = ""  # follows the name in the menu
    credit: str = ""
    file: File | None = None


@dataclass
class Loading:
    """A source that is loading in the background, or that failed to."""

    progress: float = 0.0
    error: str = ""
    ended: float = 0.0
    done: threading.Event = field(default_factory=threading.Event)


CORPORA: dict[str, Source[Corpus]] = {
    "sentiment": Source(
        "sentiment",
        "Sentiment",
        downloads.SENTIMENT,
        "download",
        "Sentiment Labelled Sentences: Kotzias, Denil, de Freitas and Smyth 2015, UCI, doi:10.24432/C57604.",
    ),
    "banking77": Source(
        "banking77",
        "Banking77",
        downloads.BANKING77,
        "download",
        "The test set of Banking77: Casanueva et al. 2020, PolyAI, CC BY 4.0.",
    ),
}
VECTORS: dict[str, Source[Vectors]] = {
    "minilm": Source(
        "minilm",
        "MiniLM word vectors",
        downloads.MINILM,
        "91 MB download",
        f"The input embeddings of {downloads.MINILM.model}, cut to their first 50 principal components.",
    )
}

_jobs: dict[str, Loading] = {}
_lock = threading.Lock()


def class_sources(scan: Scanner[Data]) -> dict[str, Source[Data]]:
    """The class's corpora or the class's vectors, by their link values."""

    def source(key: str, file: File) -> Source[Data]:
        return Source(key, file.name, lambda progress: file.read(scan), "class file", file=file)

    return {
        each.key: source(f"{each.key}-{each.version}", File(each.name, each.path))
        for each in class_files()
        if each.holds_vectors == (scan is scan_vectors)
    }


@cache
def _read_samples() -> Loaded[Corpus]:
    known = Options(encoding="utf-8", separator="\t", quoted=False)
    with Path(__file__).with_name("samples.tsv").open("rb") as file:
        corpus, report = scan_corpus(file, "samples.tsv", known)
    credit = "Written for Loop Lab by a language model, and model-labelled."
    return Loaded(corpus, "Sample sentences", "samples", True, report, credit=credit)


def samples() -> Loaded[Corpus]:
    """The built-in corpus. It is small, and always there: even a full store only costs it its results."""
    loaded = _read_samples()
    if store().get(loaded.key) is None:
        with suppress(InputError):
            loaded.keep()
    return loaded


def request(source: Source[Held]) -> Loaded[Held] | Loading:
    """The source's data, or else the job that is loading it. However many ask at once, one job runs."""
    with _lock:
        loaded: Loaded[Held] | None = store().get(source.key)
        if loaded:
            return loaded
        for key, job in list(_jobs.items()):
            if job.error and time.monotonic() - job.ended > RETRY_AFTER:
                del _jobs[key]
        if source.key in _jobs:
            return _jobs[source.key]
        job = _jobs[source.key] = Loading()
    threading.Thread(target=_run, args=(source, job), name=f"load-{source.key}", daemon=True).start()
    job.done.wait(PATIENCE)
    return store().get(source.key) or job


def retry(source: Source[Any]) -> None:
    """Forget that a source failed, so that the next request tries again."""
    with _lock:
        if source.key in _jobs and _jobs[source.key].error:
            del _jobs[source.key]


def _run(source: Source[Any], job: Loading) -> None:
    def progress(share: float) -> None:
        job.progress = max(job.progress, share)

    problem = ""
    try:
        digest = source.file.digest() if source.file else ""
        value, report = source.load(progress)
        Loaded(value, source.name, source.key, True, report, source.file, source.credit, digest).keep()
    except InputError as error:
        problem = str(error)
    except Exception:  # with no page to raise in, the visitors would wait for ever
        log.exception("Loading %s failed", source.name)
        problem = "It could not be loaded. The server's log has the reason."
    with _lock:
        job.error, job.ended = problem, time.monotonic()
        if not problem:
            del _jobs[source.key]
    job.done.set()
