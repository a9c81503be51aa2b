"""Packed scenes, for the pages and the routes alike. Those that depend on their link alone are shared."""

import gzip
import threading

from cachetools import LRUCache, cached
from cachetools.keys import hashkey

from looplab.engine.reading.limits import MB
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.visitor import NOBODY, PrivateError, Visitor
from looplab.lessons.kit.stage.packing import pack
from looplab.lessons.server.scene_link import SceneLink
from looplab.lessons.server.turns import turn

KEPT = 8 * MB  # of plain scenes, and as much again of compressed ones
LEAST = 16_000  # bytes charged for any scene, since its link takes memory too


def _cache() -> LRUCache[object, bytes]:
    return LRUCache(KEPT, lambda scene: max(len(scene), LEAST))


_compressed, _compressed_lock = _cache(), threading.Lock()


def queue_of(lesson: Lesson, view: View) -> str:
    return f"{lesson.path} {view.key}"


def drawn(link: SceneLink, visitor: Visitor) -> Scene:
    with turn(queue_of(link.lesson, link.view)):
        return link.draw(visitor)


def packed(link: SceneLink, visitor: Visitor) -> bytes:
    """Drawn afresh, and kept nowhere."""
    # Asked first, so that the last scene of a run that ends meanwhile is still fetched.
    refresh = link.view.refresh(link.settings(visitor)) if link.view.refresh else None
    return pack(drawn(link, visitor), refresh)


# With a condition, those who ask while a scene is being drawn wait for it, and don't draw it again.
@cached(_cache(), condition=threading.Condition())
def shared(link: SceneLink, version: str) -> bytes:
    """Raises PrivateError for a scene that reads anything of a visitor's."""
    scene = packed(link, NOBODY)
    if link.version() != version:  # a file or a download changed meanwhile
        raise PrivateError
    return scene


@cached(_compressed, lock=_compressed_lock)
def compressed(link: SceneLink, version: str) -> bytes:
    return gzip.compress(shared(link, version), 1)


def compressed_if_kept(link: SceneLink, version: str) -> bytes | None:
    """It never waits for a scene to be drawn, so the event loop may call it."""
    with _compressed_lock:
        return _compressed.get(hashkey(link, version))


def file_of(link: SceneLink, name: str, visitor: Visitor) -> bytes | str | None:
    """One of the scene's downloads, or None if it offers none of that name."""
    with turn("downloads"):
        return next((file.make() for file in link.draw(visitor).downloads if file.name == name), None)
