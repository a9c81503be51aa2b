"""Names a scene by text alone, so that a browser can ask for it and a cache can keep it."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import cached_property

from looplab.engine import InputError
from looplab.lessons.kit.classroom.step_scene import for_step
from looplab.lessons.kit.data import Chooser
from looplab.lessons.kit.declare.lecture import Pointer, Step
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.visitor import Visitor
from looplab.lessons.server.release import release

NARROW = "narrow"  # the key for what a step asks of its scene: JSON with its panels, frame and pointer


class BadLinkError(Exception):
    """No page sends such a link. A page mends a bad address itself, and shows a notice."""


@dataclass(frozen=True)
class SceneLink:
    """Settings that a page has resolved: an experiment's set-up or a step's link is already among them."""

    lesson: Lesson
    query: tuple[tuple[str, str], ...]  # in the order of the keys

    @classmethod
    def of(cls, lesson: Lesson, query: Iterable[tuple[str, str]]) -> "SceneLink":
        return cls(lesson, tuple(sorted(query)))

    @classmethod
    def showing(cls, lesson: Lesson, view: View, settings: Settings, step: Step | None) -> "SceneLink":
        query = {c.key: c.write(settings[c]) for c in lesson.controls if c.key in settings.given}
        query["view"] = view.key
        if step:
            query[NARROW] = json.dumps([step.show, step.frame, step.pointer and astuple(step.pointer)])
        return cls.of(lesson, query.items())

    @cached_property
    def view(self) -> View:
        key = dict(self.query).get("view", self.lesson.views[0].key)
        view = next((view for view in self.lesson.views if view.key == key and view.draw), None)
        if view is None:
            raise BadLinkError("That view has no scene.")
        return view

    @cached_property
    def _given(self) -> dict[str, object]:
        controls, query = {control.key: control for control in self.lesson.controls}, dict(self.query)
        if len(query) < len(self.query) or not query.keys() <= {"view", NARROW, *controls}:
            raise BadLinkError("A key is repeated, or is not a setting of this lesson.")
        try:
            given = {key: controls[key].parse(text) for key, text in query.items() if key in controls}
        except ValueError:
            raise BadLinkError("A value is not one that its control takes.") from None
        return given | {"view": self.view.key}

    @cached_property
    def _step(self) -> Step | None:
        if (text := dict(self.query).get(NARROW)) is None:
            return None
        try:
            show, frame, pointer = json.loads(text)
            step = Step("", show=tuple(show), frame=frame, pointer=Pointer(*pointer) if pointer else None)
        except (ValueError, TypeError, RecursionError):
            raise BadLinkError(f"{NARROW} is not a list of panels, a frame and a pointer.") from None
        counted = frame is None or (isinstance(frame, int) and frame >= 0)
        if not (counted and all(isinstance(name, str) for name in (*show, *(pointer or ())))):
            raise BadLinkError(f"{NARROW} takes names as text, and a frame counted from 0.")
        return step

    def settings(self, visitor: Visitor) -> Settings:
        return Settings(self._given, visitor)

    def version(self) -> str:
        """Stands for the code and the shared data. Raises PrivateError if the data is not there for all."""
        settings = Settings(self._given)
        data = [each.version(settings) for each in self.lesson.controls if isinstance(each, Chooser)]
        return hashlib.sha256(repr((release(), data)).encode()).hexdigest()[:16]

    def draw(self, visitor: Visitor) -> Scene:
        """For settings that don't fit together, the scene is a warning alone."""
        assert self.view.draw
        settings, step = self.settings(visitor), self._step
        try:
            scene = self.view.draw(settings)
        except InputError as error:
            return Scene("", [], warning=str(error))
        return for_step(scene, step) if step else scene
