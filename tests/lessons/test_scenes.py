"""The cache of scenes, and the rule that only a scene of its link alone gets into it."""

import asyncio
import gzip
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from starlette.responses import Response

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.declare.controls import Whole
from looplab.lessons.kit.declare.lesson import Card, Lesson, View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.visitor import PrivateError, Visitor
from looplab.lessons.kit.stage.packing import pack
from looplab.lessons.server import scenes
from looplab.lessons.server.scene_link import SceneLink
from looplab.lessons.server.scripts import CompressedScripts

SIZE = Whole("size", "Size", 1, "", least=0, most=10**7)


def lesson_of(draw):
    return Lesson(Path("made-up"), "?", [View("only", "Only", draw, [SIZE])], card=Card(""))


def shared(lesson, size=1):
    link = SceneLink.of(lesson, [("size", str(size))])
    return scenes.shared(link, link.version())


def test_those_who_ask_at_once_share_one_drawing():
    drawings, everyone = [], threading.Barrier(8)

    def draw(settings):
        drawings.append(threading.Event().wait(0.3))
        return Scene("slow", [])

    lesson = lesson_of(draw)
    with ThreadPoolExecutor(8) as threads:
        answers = set(threads.map(lambda _: (everyone.wait(), shared(lesson))[1], range(8)))
    assert (len(drawings), len(answers)) == (1, 1)


def test_the_oldest_scenes_make_way():
    drawn = []
    lesson = lesson_of(lambda settings: drawn.append(settings[SIZE]) or Scene("x" * settings[SIZE], []))
    third = scenes.KEPT // 3
    for size in (third, third + 1, third, third + 2, third + 1):
        shared(lesson, size)
    assert drawn == [third, third + 1, third + 2, third + 1]


def test_a_view_that_reads_a_visitors_data_is_not_shared():
    with pytest.raises(PrivateError):
        shared(lesson_of(lambda settings: Scene(settings.visitor.own("secret", str), [])))


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.path)
def test_drawing_leaves_a_visitor_as_they_were(lesson):
    """A view may make an empty object of the visitor's, but another link must then find it as it was."""
    visitor = Visitor(present=bool)
    links = [SceneLink.of(lesson, [("view", view.key)]) for view in lesson.views]
    for link in links:
        link.draw(visitor)
    before = pickle.dumps(visitor)
    given = {"text": "other words", "corpus": "samples", "stand_ins": "counting", "seed": "3"}
    keys = [(control.key, given[control.key]) for control in lesson.controls if control.key in given]
    for link in links:
        SceneLink.of(lesson, [*link.query, *keys]).draw(visitor)
    assert pickle.dumps(visitor) == before


@pytest.mark.parametrize(
    ("lesson", "experiment"), COURSE.experiments, ids=lambda each: getattr(each, "id", "")
)
def test_an_experiments_set_up_survives_its_way_through_a_link(lesson, experiment):
    view = lesson.view(experiment.view)
    link = SceneLink.showing(lesson, view, experiment.start, None)
    assert pack(link.draw(Visitor())) == pack(view.draw(experiment.start))


def test_a_script_is_compressed_once_however_many_ask():
    asked, bodies = [], []

    async def streamlit(scope, receive, send):
        asked.append(await asyncio.sleep(0.01))
        await Response("let x;", media_type="text/javascript")(scope, receive, send)

    async def keep(message):
        bodies.append(message.get("body"))

    async def crowd(app):
        scope = {"type": "http", "method": "GET", "path": "/static/js/a.js"}
        scope["headers"] = [(b"accept-encoding", b"gzip")]
        await asyncio.gather(*(app(scope, None, keep) for _ in range(5)))

    asyncio.run(crowd(CompressedScripts(streamlit, "")))
    assert (len(asked), [gzip.decompress(body) for body in bodies if body]) == (1, [b"let x;"] * 5)
