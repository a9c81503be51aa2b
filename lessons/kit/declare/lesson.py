"""The declarations that make up a lesson. `lesson_page.show` makes a page of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.exercise import Exercise
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Changes, Control, Settings

Controls = Sequence[Control[Any]]
Equations = Sequence[Callable[..., Any]]  # functions whose source the Code tab shows as “How it works”

# The link keys that every lesson's page has.
PAGE_KEYS = (
    "view",
    "experiment",
    "code",
    "code_for",
    "step",
    "lecture",
    "present",
    "hide",
    "lock",
    "held",
    "room",
)
REQUEST_KEYS = ("narrow", "token", "version")  # and those that only a request for a scene has
VIEW = Choice("view", "View", "", "The open tab.", options={})  # each lesson's page fills in its own views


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
class View:
    """One figure with its controls. Only the open one is computed."""

    key: str  # `view=` in a link
    label: str
    draw: Callable[[Settings], Scene] | None  # may raise InputError for settings that don't fit together
    controls: Controls  # the three to five beside the figure
    _: KW_ONLY
    tab: str = ""  # views with the same one share a tab, behind a switch. Without it, the tab is the label.
    folds: Mapping[str, Controls] = field(default_factory=dict)  # the rest, in groups under "More settings"
    note: Callable[[Settings], str] | None = None  # a line of plain text under the main controls
    side: Callable[[Settings], None] | None = None  # Streamlit elements under the main controls
    side_follows: Callable[[Settings], object] | None = None  # `side` runs again only when this changes
    body: Callable[[Settings], None] | None = None  # Streamlit elements under the stage, or instead of it
    refresh: Callable[[Settings], float | None] | None = None  # seconds between redraws, while it changes
    prepare: Callable[[Settings], None] | None = None  # in a notebook, does what its buttons would do
    # Their defaults depend on the tab, so they are written into the link when the tab changes.
    carries: Controls = ()
    # What choosing its tab, or Reset, adds to these settings. A link that names the view gets none of it.
    opening: Callable[[Settings], Changes] | None = None
    snippets: Callable[[Settings], Sequence[Snippet]] | None = None  # its own code, instead of the lesson's
    live: bool = True  # False for a slow view, which is drawn only when a slider is let go
    listed: bool = True  # False for a view that only an experiment, a guide or a link opens


@dataclass(frozen=True)
class Card:
    """How the home page shows a lesson."""

    purpose: str  # one sentence
    picture: Callable[[], Iterable[str]] = tuple  # SVG shapes, from `stage.sketch`


@dataclass(frozen=True)
class Onward:
    """A button under the controls, which takes some of the settings to another page."""

    label: str
    path: str
    controls: Controls  # these keep their keys and values
    more: Callable[[Settings], Mapping[str, str]] | None = None  # further values for that page's link
    # The controls that `more` reads. The other page names any setting that was not taken along.
    used: Controls = ()


@dataclass(frozen=True, eq=False)
class Lesson:
    """Everything about one page. Its folder's name is the page's path, and holds `guide.md`."""

    folder: Path
    question: str
    views: Sequence[View]
    _: KW_ONLY
    card: Card
    experiments: Sequence[Experiment] = ()
    exercises: Sequence[Exercise] = ()  # kinds of question, for homework and practice
    snippets: Callable[[Settings], Sequence[Snippet]] | None = None  # without them, there is no Code tab
    code_view: str = ""  # the view whose controls stand beside the code, if not the first
    equations: Callable[[str, Settings], Equations] | None = (
        None  # the engine's functions behind a view's key
    )
    onward: Onward | None = None
    opening: Changes = field(default_factory=dict)  # the settings for an address that names none
    other_controls: Controls = ()  # in the link, but drawn by `side` or `body`, or set by a click

    def __post_init__(self) -> None:
        keys = [view.key for view in self.views]
        if len(set(keys)) < len(keys):
            raise ValueError(f"Two views of /{self.path} have one key: {keys}.")
        by_key = {control.key: control for control in self.controls}
        for control in self._declared():
            if control.key in PAGE_KEYS + REQUEST_KEYS or not control.is_variant_of(by_key[control.key]):
                raise ValueError(f"Two controls of /{self.path} have the key {control.key!r}.")

    @property
    def path(self) -> str:
        return self.folder.name

    @property
    def name(self) -> str:
        """What the menu calls it."""
        return self.path.replace("_", " ").capitalize()

    @property
    def beside_code(self) -> View:
        return self.view(self.code_view or self.views[0].key)

    def _declared(self) -> list[Control[Any]]:
        groups = [group for view in self.views for group in (view.controls, *view.folds.values())]
        groups += [experiment.controls for experiment in self.experiments]
        return [control for group in (*groups, self.other_controls) for control in group]

    @cached_property
    def controls(self) -> tuple[Control[Any], ...]:
        """Every control of every view, once."""
        first: dict[str, Control[Any]] = {}
        for control in self._declared():
            first.setdefault(control.key, control)
        return tuple(first.values())

    def tabs(self, opened: str = "") -> dict[str, list[View]]:
        """The views of each tab, without Code. One that is not listed is among them while it is open."""
        tabs: dict[str, list[View]] = {}
        # The view that a bare address opens comes first.
        for view in sorted(self.views, key=lambda view: view.key != self.opening.get(VIEW)):
            if view.listed or view.key == opened:
                tabs.setdefault(view.tab or view.label, []).append(view)
        return tabs

    def beside(self, key: str) -> list[View]:
        """The views that share a tab with this one, itself among them."""
        return next(views for views in self.tabs(key).values() if self.view(key) in views)

    def experiment(self, name: str | None) -> Experiment | None:
        return next((each for each in self.experiments if each.id == name), None)

    def view(self, key: str) -> View:
        return next(view for view in self.views if view.key == key)
