"""The declarations that make up a lesson. `kit.page.show` turns them into a page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings

Controls = Sequence[Control[Any]]


@dataclass(frozen=True, eq=False)
class View:
    """One tab. Only the open one is computed."""

    key: str  # `view=` in a link
    label: str
    draw: Callable[[Settings], Scene] | None  # may raise InputError for settings that don't fit together
    controls: Controls  # the three to five beside the figure
    _: KW_ONLY
    folds: Mapping[str, Controls] = field(default_factory=dict)  # the rest, in groups under "More settings"
    side: Callable[[Settings], None] | None = None  # Streamlit elements under the main controls
    side_follows: Controls | None = None  # all the controls that `side` depends on; saves running it again
    body: Callable[[Settings], None] | None = None  # Streamlit elements under the stage, or in its place
    listed: bool = True  # False for a view that only an experiment opens


@dataclass(frozen=True)
class Snippet:
    """The current settings as code. `notes`, in Markdown, say what the framework can't express."""

    framework: Literal["DJL", "Deeplearning4j", "PyTorch", "Keras", "Loop Lab"]
    code: str
    notes: Sequence[str] = ()

    @property
    def language(self) -> str:
        return "java" if self.framework in ("DJL", "Deeplearning4j") else "python"


@dataclass(frozen=True, eq=False)
class Lesson:
    """Everything about one page. Its folder's name is the page's path, and holds `intro.md`."""

    folder: Path
    question: str
    views: Sequence[View]
    _: KW_ONLY
    experiments: Sequence[Experiment] = ()
    snippets: Callable[[Settings], Sequence[Snippet]] | None = None  # without them, there is no Code tab
    code_view: str = ""  # the view whose controls stand beside the code, if not the first
    train_with: Controls = ()  # what "Train with these settings" carries over
    train_link: Callable[[Settings], Mapping[str, str]] | None = None  # further link values for it
    other_controls: Controls = ()  # in the link, but drawn by `side` or `body`, or set by a click

    @property
    def path(self) -> str:
        return self.folder.name

    @cached_property
    def intro(self) -> str:
        return (self.folder / "intro.md").read_text(encoding="utf-8")

    @cached_property
    def controls(self) -> tuple[Control[Any], ...]:
        """Every control of every view, once."""
        groups = [group for view in self.views for group in (view.controls, *view.folds.values())]
        groups += [experiment.controls for experiment in self.experiments]
        first: dict[str, Control[Any]] = {}
        for control in (control for group in (*groups, self.other_controls) for control in group):
            first.setdefault(control.key, control)
        return tuple(first.values())

    def view(self, key: str) -> View:
        return next(view for view in self.views if view.key == key)
