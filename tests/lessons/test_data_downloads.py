"""The downloads, against a server on loopback."""

import errno
import hashlib
import io
import os
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save

from looplab.engine import InputError
from looplab.lessons.server import sources
from looplab.lessons.server.downloads import BANKING77, MINILM, SENTIMENT
from looplab.lessons.server.sources import Loading, Source
from tests.files import ROWS, table


@pytest.fixture
def host(tmp_path, monkeypatch):
    """Serves `host.files` by name, with the headers that a model hub adds."""
    host = SimpleNamespace(files={}, asked=[], cut=False, status=200, commit=MINILM.revision)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = host.files.get(self.path.split("/")[-1], b"")
            self.send_response(host.status if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            if host.commit:
                self.send_header("X-Repo-Commit", host.commit)
            self.end_headers()
            return body

        def do_GET(self):
            host.asked.append(self.path)
            self.wfile.write(self.do_HEAD()[: 10 if host.cut else None])

        def log_message(self, *_):
            pass

    monkeypatch.delenv("LOOPLAB_OFFLINE", raising=False)
    monkeypatch.setenv("LOOPLAB_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        host.url = f"http://127.0.0.1:{server.server_port}"
        host.stop = lambda: (server.shutdown(), server.server_close())
        yield host
        server.shutdown()


def served(host, download, content):
    host.files["data"] = content
    return replace(download, url=f"{host.url}/data", sha256=hashlib.sha256(content).hexdigest())


@pytest.fixture
def corpus(host):
    return served(host, BANKING77, table([("text", "category"), *ROWS]).encode())


@pytest.fixture
def model(host):
    host.files["vocab.txt"] = "".join(f"{word}\n" for word in ["[PAD]", "##s", *range(70)]).encode()
    host.files["model.safetensors"] = save(
        {MINILM.tensor: np.random.default_rng(0).random((72, 64), np.float32)}
    )
    return replace(MINILM, endpoint=host.url)


def test_sentiments_three_files_are_joined_with_their_quotes_as_text(host):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as parts:
        for number, name in enumerate(SENTIMENT.members):
            parts.writestr(name, f'"Site {number}, at last\t1\nA 9" slice\x85no more  \t0\n')
    corpus, _ = served(host, SENTIMENT, archive.getvalue())(print)
    assert corpus.texts[::2] == [f'"Site {number}, at last' for number in range(3)]
    assert (corpus.texts[1], corpus.labels) == ('A 9" slice\x85no more', ["1", "0"] * 3)


def test_a_model_becomes_word_vectors_with_progress(model):
    shares = []
    vectors, _ = model(shares.append)
    assert (vectors.words[0], vectors.matrix.shape) == ("0", (70, 50))
    assert max(shares) == 0.95


@pytest.mark.parametrize("kind", ["corpus", "model"])
def test_offline_it_says_so_unless_the_cache_has_it(host, kind, request, monkeypatch):
    download = request.getfixturevalue(kind)
    monkeypatch.setenv("LOOPLAB_OFFLINE", "1")
    with pytest.raises(InputError, match="set to stay offline"):
        download(print)
    assert host.asked == []
    monkeypatch.setenv("LOOPLAB_OFFLINE", "0")
    size = len(download(print)[0])
    host.stop()
    monkeypatch.setenv("LOOPLAB_OFFLINE", "1")
    assert len(download(print)[0]) == size


@pytest.mark.parametrize("kind", ["corpus", "model"])
def test_a_host_out_of_reach_is_named(host, kind, request):
    download = request.getfixturevalue(kind)
    host.stop()
    with pytest.raises(InputError, match=r"offline, or can't reach (127.0.0.1|Hugging Face)"):
        download(print)


@pytest.mark.parametrize("kind", ["corpus", "model"])
@pytest.mark.parametrize(
    ("status", "meaning"),
    [(404, "not have"), (403, "not let"), (429, "too many requests"), (503, "later"), (418, "no file")],
)
def test_a_hosts_refusal_is_explained(host, kind, request, status, meaning):
    download, host.status = request.getfixturevalue(kind), status
    with pytest.raises(InputError, match=f"answered with {status}, .*{meaning}"):
        download(print)


@pytest.mark.parametrize(("kind", "variable"), [("corpus", "LOOPLAB_CACHE"), ("model", "HF_HOME")])
@pytest.mark.parametrize("code", [errno.EACCES, errno.EROFS, errno.ENOSPC])
def test_an_unwritable_cache_is_explained(kind, variable, code, request, monkeypatch, tmp_path):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    download = request.getfixturevalue(kind)
    monkeypatch.setenv("LOOPLAB_CACHE", str(tmp_path / "new"))
    monkeypatch.setattr(os, "mkdir", refuse)  # a folder's mode would not stop root
    with pytest.raises(InputError, match=rf"saved \({os.strerror(code)}\). Set {variable}"):
        download(print)


def test_only_the_pinned_revision_is_asked_for_or_taken_from_the_cache(host, model, monkeypatch):
    model(print)
    assert [path.split("/")[-2] for path in host.asked] == [MINILM.revision] * 2
    monkeypatch.setenv("LOOPLAB_OFFLINE", "1")
    with pytest.raises(InputError, match="set to stay offline"):
        replace(model, revision="b" * 40)(print)


def test_a_page_in_place_of_the_hub_is_named(host, model):
    host.commit = None
    with pytest.raises(InputError, match="something else answered"):
        model(print)


def test_the_hub_clients_own_offline_switch_is_named(model, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="set to stay offline"):
        model(print)


def test_a_bad_download_is_named_and_not_kept(host, corpus):
    good = host.files["data"]
    for host.files["data"], host.cut, cause in [
        (b"", False, "answered with 404"),
        (good + b"More,pos\n", False, "wrong checksum"),
        (good, True, "could not be downloaded"),
    ]:
        with pytest.raises(InputError, match=cause):
            corpus(print)
    host.cut = False
    assert len(corpus(print)[0]) == 6


def finished(source):
    found = sources.request(source)
    if isinstance(found, Loading):
        assert found.done.wait(60)
    return sources.request(source)


def test_a_whole_class_causes_one_download(host, corpus):
    source = Source(corpus.url, "Reviews", corpus)
    with ThreadPoolExecutor(20) as pool:
        results = set(pool.map(finished, [source] * 20))
    assert [len(each.value) for each in results] == [6]
    assert host.asked == ["/data"]


def test_a_failure_stands_until_someone_tries_again(host, corpus):
    source, host.cut = Source(corpus.url, "Reviews", corpus), True
    assert "could not be downloaded" in finished(source).error
    host.cut = False
    assert finished(source).error
    sources.retry(source)
    assert len(finished(source).value) == 6
