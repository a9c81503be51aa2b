"""The only things that the app ever fetches, each from a fixed address and into a cache on disk."""

import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from looplab.engine.checks import InputError
from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.reading import Options, Report, scan_corpus
from looplab.engine.reading.embeddings import reduce_embeddings
from looplab.lessons.server.loaded import READING, File

Progress = Callable[[float], None]  # takes the share that is done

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
            status = getattr(error.response, "status_code", "an error")
            raise InputError(f"It could not be downloaded: {host} answered with {status}.") from error
        except requests.RequestException as error:
            raise InputError(UNREACHABLE.format(host=host)) from error
        except OSError as error:
            raise InputError(UNWRITABLE.format(reason=error.strerror, variable="LOOPLAB_CACHE")) from error
        except ValueError as error:
            raise InputError(f"What {host} sent has the wrong checksum, so it was not used.") from error


@dataclass(frozen=True)
class HubVectors:
    """A BERT-style model's input embeddings, from Hugging Face. No other weight is ever read."""

    model: str
    tensor: str = "embeddings.word_embeddings.weight"
    endpoint: str | None = None

    def __call__(self, progress: Progress) -> tuple[Vectors, Report]:
        from safetensors import SafetensorError, safe_open

        vocabulary = self.fetch("vocab.txt", lambda share: None)
        weights = self.fetch("model.safetensors", lambda share: progress(0.95 * share))
        words = vocabulary.read_text(encoding="utf-8").removesuffix("\n").split("\n")
        with READING:
            try:
                with safe_open(weights, "numpy") as tensors:
                    table = tensors.get_tensor(self.tensor)
            except SafetensorError as error:
                raise InputError(f"The model's weights are damaged, or have changed ({error}).") from error
            return reduce_embeddings(words, table), Report(format="safetensors")

    def fetch(self, name: str, progress: Progress) -> Path:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
        from huggingface_hub.utils.tqdm import tqdm

        class Bar(tqdm):
            """Reports to the page, where the hub's client would draw in the terminal."""

            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                progress(min(self.n / self.total, 1) if self.total else 0)

        if isinstance(cached := try_to_load_from_cache(self.model, name), str):
            return Path(cached)
        if offline():
            raise InputError(SWITCHED_OFF)
        try:
            # This fails at once where the download would retry for half a minute.
            get_hf_file_metadata(
                hf_hub_url(self.model, name, endpoint=self.endpoint), token=False, timeout=TIMEOUT
            )
            return Path(
                hf_hub_download(self.model, name, endpoint=self.endpoint, token=False, tqdm_class=Bar)
            )
        except Exception as error:  # the client, its HTTP library and its Xet library each have their own
            if isinstance(error, OSError) and error.filename:
                raise InputError(UNWRITABLE.format(reason=error.strerror, variable="HF_HOME")) from error
            raise InputError(UNREACHABLE.format(host="Hugging Face")) from error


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
MINILM = HubVectors("sentence-transformers/all-MiniLM-L6-v2")
