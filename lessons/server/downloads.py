"""The only things that the app ever fetches, each from a fixed address and into a cache on disk."""

import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from looplab.engine.checks import InputError
from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.reading import Options, Report, scan_corpus
from looplab.engine.reading.embeddings import reduce_embeddings
from looplab.lessons.server.loaded import READING, File

Progress = Callable[[float], None]  # takes the share that is done

HUB = "Hugging Face"
TIMEOUT = 15  # seconds of silence
UNREACHABLE = "It could not be downloaded: the server is offline, or can't reach {host}."
SWITCHED_OFF = "It could not be downloaded: this server is set to stay offline."
UNWRITABLE = "It could not be saved ({reason}). Set {variable} to a folder that the server may write to."


def offline() -> bool:
    """With LOOPLAB_OFFLINE=1 no host is asked. What an earlier download left in the cache still loads."""
    return os.environ.get("LOOPLAB_OFFLINE", "0") not in ("", "0")


def cache_folder() -> Path:
    """Where downloaded corpora are kept."""
    import pooch

    return Path(os.environ.get("LOOPLAB_CACHE") or pooch.os_cache("looplab"))


def _refuse(*_: object) -> None:
    raise InputError(SWITCHED_OFF)


def _answered(host: str, status: int) -> InputError:
    """What an HTTP error means to the visitor, and whether waiting will help."""
    if status in (404, 410):
        meaning = "so it does not have that file"
    elif status in (401, 403):
        meaning = "so it, or a proxy on the way, does not let this server have that file"
    elif status == 429:
        meaning = "so it has had too many requests from this server. Try again in a few minutes"
    elif status >= 500:
        meaning = "so it has a fault of its own. Try again later"
    else:
        meaning = "and sent no file"
    return InputError(f"It could not be downloaded: {host} answered with {status}, {meaning}.")


def _unwritable(error: OSError, variable: str) -> InputError:
    # pooch raises an error of its own, and the system's reason is in that one's cause.
    reason = error.strerror or getattr(error.__cause__, "strerror", None) or type(error).__name__
    return InputError(UNWRITABLE.format(reason=reason, variable=variable))


@dataclass(frozen=True)
class CorpusDownload:
    url: str
    sha256: str
    members: tuple[str, ...] = ()  # the files to join, if it is a zip archive

    def __call__(self, progress: Progress) -> tuple[Corpus, Report]:
        path = self.fetch()
        progress(0.9)
        if not self.members:
            return File(path.name, path).read(scan_corpus)
        with zipfile.ZipFile(path) as archive:
            plain = Options(encoding="utf-8", separator="\t", quoted=False)
            parts = [File(name, archive.read(name), plain).read(scan_corpus) for name in self.members]
        texts = [text for corpus, _ in parts for text in corpus.texts]
        labels = [label for corpus, _ in parts for label in corpus.labels or ()]
        return Corpus(texts, labels), parts[0][1]

    def fetch(self) -> Path:
        import pooch
        import requests

        pooch.get_logger().setLevel("WARNING")
        host = self.url.split("/")[2]
        try:
            folder = cache_folder()
            downloader = _refuse if offline() else pooch.HTTPDownloader(timeout=TIMEOUT)
            return Path(pooch.retrieve(self.url, f"sha256:{self.sha256}", path=folder, downloader=downloader))
        except InputError:
            raise
        except requests.HTTPError as error:
            raise _answered(host, error.response.status_code) from error
        except requests.RequestException as error:
            raise InputError(UNREACHABLE.format(host=host)) from error
        except OSError as error:
            raise _unwritable(error, "LOOPLAB_CACHE") from error
        except ValueError as error:
            raise InputError(f"What {host} sent has the wrong checksum, so it was not used.") from error


@dataclass(frozen=True)
class HubFile:
    """One file of a model on Hugging Face, as it was at one commit."""

    model: str
    revision: str  # a commit's whole hash, so that a later upload can't change what a page shows
    name: str
    endpoint: str | None = None

    def cached(self) -> Path | None:
        """The copy that an earlier download left, if there is one."""
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(self.model, self.name, revision=self.revision)
        return Path(found) if isinstance(found, str) else None

    def fetch(self, progress: Progress = lambda share: None) -> Path:
        """The file's path in the cache. Every failure is an `InputError` that says what went wrong."""
        try:
            return self.cached() or self._download(progress)
        except InputError:
            raise
        except Exception as error:  # the client, its HTTP library and its Xet library each have their own
            raise _hub_failure(error) from error

    def _download(self, progress: Progress) -> Path:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
        from huggingface_hub.utils.tqdm import tqdm

        class Bar(tqdm):
            """Reports to the page, where the hub's client would draw in the terminal."""

            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                progress(min(self.n / self.total, 1) if self.total else 0)

        if offline():
            raise InputError(SWITCHED_OFF)
        where: dict[str, Any] = {"revision": self.revision, "endpoint": self.endpoint}
        # This fails at once where the download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(self.model, self.name, **where), token=False, timeout=TIMEOUT)
        return Path(hf_hub_download(self.model, self.name, token=False, tqdm_class=Bar, **where))


def _hub_failure(error: BaseException) -> InputError:
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError):  # says only that the cache could not stand in
        error = error.__cause__ or error
    if isinstance(error, errors.HfHubHTTPError):
        return _answered(HUB, error.response.status_code)
    if isinstance(error, errors.OfflineModeIsEnabled):
        return InputError(SWITCHED_OFF)
    if isinstance(error, errors.FileMetadataError):
        return InputError(f"It could not be downloaded: something else answered for {HUB}, such as a proxy.")
    if isinstance(error, OSError) and error.errno:  # the network's errors come wrapped, without a number
        return _unwritable(error, "HF_HOME")
    return InputError(UNREACHABLE.format(host=HUB))


@dataclass(frozen=True)
class HubVectors:
    """A BERT-style model's input embeddings, from Hugging Face. No other weight is ever read."""

    model: str
    revision: str
    tensor: str = "embeddings.word_embeddings.weight"
    endpoint: str | None = None

    def __call__(self, progress: Progress) -> tuple[Vectors, Report]:
        from safetensors import SafetensorError, safe_open

        file = partial(HubFile, self.model, self.revision, endpoint=self.endpoint)
        vocabulary = file("vocab.txt").fetch()
        weights = file("model.safetensors").fetch(lambda share: progress(0.95 * share))
        words = vocabulary.read_text(encoding="utf-8").removesuffix("\n").split("\n")
        with READING:
            try:
                with safe_open(weights, "numpy") as tensors:
                    table = tensors.get_tensor(self.tensor)
            except SafetensorError as error:
                raise InputError(f"The model's weights are damaged, or have changed ({error}).") from error
            return reduce_embeddings(words, table), Report(format="safetensors")


SENTIMENT = CorpusDownload(
    "https://archive.ics.uci.edu/static/public/331/sentiment+labelled+sentences.zip",
    "afc26626d710899948693e1a61405dce197f57ffa719fa1130d346b4cc095343",
    tuple(f"sentiment labelled sentences/{site}_labelled.txt" for site in ("amazon_cells", "imdb", "yelp")),
)
BANKING77 = CorpusDownload(
    "https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/"
    "57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/test.csv",
    "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
)
MINILM = HubVectors("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
