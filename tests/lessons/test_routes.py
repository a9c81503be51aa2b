"""The routes under `api/`, the scripts and the start-up, on a real server under a path prefix."""

import asyncio
import gzip
import json
import os
import re
import time
from contextlib import closing

import psutil
import pytest
import requests

from benchmarks.connections import Connections
from benchmarks.serving import serve, with_few_files
from benchmarks.student import arrive
from looplab.lessons.server.folder import FRESH, class_files
from tests.scenes import rows_of


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("class")


@pytest.fixture(scope="module")
def server(folder):
    (folder / "ours.txt").write_text("one\none two\n")
    flags = "--server.baseUrlPath=/lab/"
    with serve(flags, command=with_few_files(256), env={"LOOPLAB_DATA": str(folder)}) as running:
        yield running
        assert running.errors == []


@pytest.fixture
def get(server):
    with requests.Session() as client:
        client.trust_env = False
        client.headers["Connection"] = "close"  # the server may close an idle one just as it is used again
        yield lambda path, **more: client.get(f"{server.url}/lab/{path}", timeout=120, **more)


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_link_gives_its_scene(get, encoding):
    answer = get("api/scene/pacing?work_ms=35", headers={"Accept-Encoding": encoding})
    assert "every 535 ms" in answer.json()["summary"]
    assert answer.headers.get("Content-Encoding", "identity") == encoding
    assert answer.headers["Cache-Control"] == "no-cache"  # it names no version


def test_a_step_narrows_the_scene(get):
    narrow = json.dumps([["Loss"], 3, ["Loss", "Adam", "here"]])
    scene = get("api/scene/adam", params={"narrow": narrow}).json()
    ((panel,),) = scene["rows"]
    assert (panel["title"], panel["pointed"]["words"], scene["scrubber"]["start"]) == ("Loss", "here", 3)


def test_settings_that_do_not_fit_together_give_the_reason(get):
    assert "at least one kernel width" in get("api/scene/layouts?view=network&widths=").json()["warning"]


@pytest.mark.parametrize(
    "query",
    [
        *("lr=999", "lr=fast", "lr=0.1&lr=0.2", "lrr=1", "view=code", "view=nope", "loss=x%2B"),
        *("experiment=first-step", "step=2", "lock=lr", "narrow=1", "narrow=[[1],0,null]"),
        *("narrow=[[],-1,null]", "narrow=[[],0,[1,2,3,4]]", "narrow=" + "[" * 5000),
    ],
    ids=lambda query: query[:30],
)
def test_anything_but_resolved_settings_is_refused(get, query):
    assert get(f"api/scene/adam?{query}").status_code == 400


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("scene/nope", 404),
        ("scene/adam/nope.csv", 404),
        ("scene/adam?version=earlier", 409),
        ("scene/adam?token=guess", 403),
        ("scene/train", 403),
        ("scene/buckets?corpus=own", 403),
        ("scene/buckets?corpus=room", 403),
        ("scene/buckets?corpus=sentiment", 403),  # its download fails, so other texts would stand in
        ("scene/buckets?corpus=samples&tokenizer=bert", 403),
        ("scene/buckets/batches.csv?corpus=own", 403),
        ("file/download-looplab-answers-csv", 403),
        ("news?seen=room:0", 403),
    ],
)
def test_a_refusal_is_never_kept(get, path, status):
    answer = get(f"api/{path}")
    assert (answer.status_code, answer.headers["Cache-Control"]) == (status, "private, no-store")


def test_a_scenes_file_is_made_for_its_link(get):
    name = get("api/scene/adam").json()["files"][0][1]
    assert [row["step"] for row in rows_of(get(f"api/scene/adam/{name}?steps=2").content)] == ["0", "1", "2"]


def test_a_class_file_that_is_replaced_gives_new_scenes(get, folder, monkeypatch):
    def summary():
        while (answer := get(f"api/scene/buckets?corpus={class_files()[0].key}")).status_code == 403:
            time.sleep(0.1)  # it is loading
        return answer.json()["summary"]

    monkeypatch.setenv("LOOPLAB_DATA", str(folder))
    assert "from 25% of the cells" in summary()  # lengths 1 and 2 fill three of four cells
    before = (file := folder / "ours.txt").stat()
    file.write_text("a b\nc d\ne f\n")  # of the same size
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    time.sleep(FRESH)
    assert "25%" not in summary()


def test_streamlits_own_script_comes_compressed(get):
    script = re.search(r'src="\./(static/js/index[^"]+)"', get("adam").text)[1]
    packed, plain = get(script, stream=True), get(script, headers={"Accept-Encoding": "identity"})
    assert gzip.decompress(packed.raw.read()) == plain.content
    assert "javascript" in packed.headers["Content-Type"]
    assert "immutable" not in get("static/js/nope.js").headers["Cache-Control"]


def test_the_limit_on_open_files_is_raised(server, get):
    get("api/scene/pacing")
    soft, hard = psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE)
    assert soft == min(hard, 10_240)


def test_a_pages_scene_may_be_kept_and_its_poll_does_not_hold_up_a_stop():
    async def visit(server):
        async with arrive(server.port, "pacing") as student:
            answer = await asyncio.to_thread(requests.get, server.url + student.address(), timeout=120)
            assert answer.content == student.stage[1]
            assert answer.headers["Cache-Control"] == "public, max-age=31536000, immutable"
            token = json.loads(student.widgets["presses"][1].json)[0]["token"]
            with closing(Connections(server.port)) as http:
                poll = asyncio.create_task(http.get(f"/api/news?token={token}"))
                await asyncio.sleep(1)
                server.process.terminate()
                with pytest.raises(RuntimeError, match="lost its connection"):
                    await poll

    with serve() as server:
        asyncio.run(visit(server))
