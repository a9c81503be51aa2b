"""What the routes know of each open page. A request proves by a token that it comes from that page."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from looplab.lessons.kit.declare.downloads import Download
from looplab.lessons.kit.declare.visitor import Visitor


@dataclass(frozen=True)
class Topic:
    """Something that a page waits for. The event loop calls both functions, so they must be quick."""

    state: Callable[[], object]  # it is news when this changes
    headline: Callable[[], str] = str  # plain text, which shows before the page has caught up


def fingerprint(state: object) -> str:
    return hashlib.sha256(repr(state).encode()).hexdigest()[:12]


@dataclass(eq=False)
class OpenPage:
    visitor: Visitor
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    topics: dict[str, Topic] = field(default_factory=dict)
    files: dict[str, Download] = field(default_factory=dict)  # by the keys of their buttons

    def __post_init__(self) -> None:
        OPEN_PAGES[self.token] = self


# A page stays here for as long as Streamlit keeps its session.
OPEN_PAGES: WeakValueDictionary[str, OpenPage] = WeakValueDictionary()
