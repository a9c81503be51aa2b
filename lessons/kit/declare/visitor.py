"""What one visitor has on the server that their link can't hold, such as an upload or a training run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class Owner:
    """Who a tab's runs and uploads are counted against. All the tabs of one browser share its limits."""

    browser: str = ""  # its id, which comes a moment after the page's first run

    @property
    def name(self) -> object:
        """The browser's id. A tab whose browser has given no id is counted alone."""
        return self.browser or self


@dataclass(eq=False)
class Visitor:
    """A page keeps one for each browser tab. Without a page, as in a test, a new one has nothing."""

    present: Callable[[], bool] = lambda: True  # whether they are still connected
    room: str = ""  # the code of the room that their link names
    owner: Owner = field(default_factory=Owner)
    _kept: dict[str, Any] = field(default_factory=dict, repr=False)

    def own(self, key: str, make: Callable[[], T]) -> T:
        """The visitor's own object under `key`, which is made the first time that it is asked for."""
        if key not in self._kept:
            self._kept[key] = make()
        kept: T = self._kept[key]
        return kept


class PrivateError(Exception):
    """A scene reads something besides its link, so it must be drawn for one visitor, and not be shared."""


class _Nobody(Visitor):
    def own(self, key: str, make: Callable[[], T]) -> T:
        raise PrivateError


NOBODY: Visitor = _Nobody()  # cached scenes are drawn for this visitor, so they hold nobody's data
