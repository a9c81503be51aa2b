"""The routes under `api/`, which answer a browser without a run of its page. They are no promise to users.

A page's token is the query's `token`, since Community Cloud drops cookies and the Authorization header.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from looplab.engine import InputError
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.visitor import NOBODY, PrivateError
from looplab.lessons.server import scenes
from looplab.lessons.server.open_pages import OPEN_PAGES, OpenPage, fingerprint
from looplab.lessons.server.scene_link import BadLinkError, SceneLink
from looplab.lessons.server.scripts import FOREVER, GZIPPED, takes_gzip
from looplab.lessons.server.turns import turn

PRIVATE = {"Cache-Control": "private, no-store"}
JSON = "application/json"
LONGEST_POLL = 20  # seconds; proxies commonly give up on an answer after 30 or 60
LOOK_EVERY = 0.2  # seconds, during a poll
THREADS = 40  # the most that wait for a turn, or work


def routes(course: Course, prefix: str) -> list[Route]:
    api = _Api(course)
    return [
        Route(f"{prefix}/api/scene/{{lesson}}", api.scene),
        Route(f"{prefix}/api/scene/{{lesson}}/{{name}}", api.file_of_scene),
        Route(f"{prefix}/api/file/{{button}}", api.file_of_page),
        Route(f"{prefix}/api/news", _news),
    ]


def _refusal(status: int, why: str) -> HTTPException:
    return HTTPException(status, why, PRIVATE)


def _page(request: Request) -> OpenPage:
    if (page := OPEN_PAGES.get(request.query_params.get("token", ""))) is None:
        raise _refusal(403, "No open page has this token.")
    return page


class _Api:
    def __init__(self, course: Course) -> None:
        self._lessons = {lesson.path: lesson for lesson in course.lessons}
        self._queues: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._threads = ThreadPoolExecutor(THREADS)  # A redraw costs a little more in Starlette's own pool.

    async def scene(self, request: Request) -> Response:
        """With `version`, a browser may keep the answer. With `token`, nobody may."""
        link, asked = self._link(request), request.query_params.get("version")
        if "token" in request.query_params:
            draw = partial(scenes.packed, link, _page(request).visitor)
            return await self._in_turn(request, link.view, lambda: Response(draw(), 200, PRIVATE, JSON))
        headers, gzip = {"Cache-Control": FOREVER if asked else "no-cache"}, takes_gzip(request.scope)
        if asked and gzip and (kept := scenes.compressed_if_kept(link, asked)):
            return Response(kept, 200, headers | GZIPPED, JSON)

        def answer() -> Response:
            version = link.version()
            if asked not in (None, version):
                raise _refusal(409, "The server's code or data has changed since this page was drawn.")
            if gzip:
                return Response(scenes.compressed(link, version), 200, headers | GZIPPED, JSON)
            return Response(scenes.shared(link, version), 200, headers, JSON)

        return await self._in_turn(request, link.view, answer)

    async def file_of_scene(self, request: Request) -> Response:
        link, name = self._link(request), request.path_params["name"]
        visitor = _page(request).visitor if "token" in request.query_params else NOBODY
        return await self._in_turn(request, "files", lambda: _file(name, scenes.file_of(link, name, visitor)))

    async def file_of_page(self, request: Request) -> Response:
        if (file := _page(request).files.get(request.path_params["button"])) is None:
            raise _refusal(404, "The page has no such button now.")

        def answer() -> Response:
            with turn("downloads"):
                return _file(file.name, file.make())

        return await self._in_turn(request, "files", answer)

    def _link(self, request: Request) -> SceneLink:
        if (lesson := self._lessons.get(request.path_params["lesson"])) is None:
            raise _refusal(404, "No lesson has that name.")
        pairs = request.query_params.multi_items()
        link = SceneLink.of(lesson, (pair for pair in pairs if pair[0] not in ("token", "version")))
        try:
            _ = link.view
        except BadLinkError as error:
            raise _refusal(400, str(error)) from None
        return link

    async def _in_turn(self, request: Request, queue: object, answer: Callable[[], Response]) -> Response:
        """Each queue takes one thread at a time, so a crowd on one view leaves threads for the others."""
        waits = self._queues[queue].locked()
        async with self._queues[queue]:
            if waits and await request.is_disconnected():
                raise _refusal(408, "The browser has stopped waiting.")
            try:
                return await asyncio.wrap_future(self._threads.submit(answer))
            except (BadLinkError, InputError) as error:
                raise _refusal(400, str(error)) from None
            except PrivateError:
                raise _refusal(403, "This scene needs the token of a visitor's page.") from None


def _file(name: str, content: bytes | str | None) -> Response:
    if content is None:
        raise _refusal(404, "The scene has no such file.")
    headers = PRIVATE | {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, 200, headers, "application/octet-stream")


async def _news(request: Request) -> Response:
    """A long poll. Each `seen` is a topic's name and the fingerprint of the state that the page shows.

    It answers with the headline of each topic that has changed, as soon as there is one.
    """
    page, end = _page(request), time.monotonic() + LONGEST_POLL
    seen = dict(each.partition(":")[::2] for each in request.query_params.getlist("seen"))
    # A server that stops closes its websockets first, so no poll holds it up.
    while page.visitor.present():
        topics = {name: topic for name, topic in list(page.topics.items()) if name in seen}
        news = {name: t.headline() for name, t in topics.items() if fingerprint(t.state()) != seen[name]}
        if news or time.monotonic() > end or await request.is_disconnected():
            return JSONResponse(news, 200, PRIVATE)
        await asyncio.sleep(LOOK_EVERY)
    raise _refusal(409, "This page has lost its connection.")
