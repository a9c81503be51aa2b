"""Controls, and their values as a link gives them. Nothing here touches Streamlit."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from difflib import get_close_matches
from typing import Any, Generic, TypeVar

from looplab.engine import InputError
from looplab.lessons.kit.declare.visitor import Visitor
from looplab.lessons.kit.text import code, for_markdown

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Control(Generic[T]):
    """What every kind of control has. `key` is its name in a link, so it never changes once released."""

    key: str
    label: str
    default: T
    help: str
    _: KW_ONLY
    when: Callable[[Settings], bool] | None = None  # shown only while this holds
    default_for: Callable[[Settings], T] | None = None  # a default that depends on other controls
    clears: tuple[str, ...] = ()  # keys that return to their defaults when this control changes
    keeps: tuple[Control[Any], ...] = ()  # keep their present values when this control changes
    restores: bool = False  # when it returns to its default, the values that it cleared come back
    sticky: bool = False  # follows the visitor from page to page
    tidy: Callable[[str], str] = str  # rewrites typed text before `parse`; a link's text is not rewritten
    origin: object = field(default_factory=object, repr=False)  # shared by its copies

    @property
    def allowed(self) -> str:
        """What `parse` accepts, in words."""
        raise NotImplementedError

    def parse(self, text: str) -> T:
        """The value that a link or a typed entry stands for. Raises ValueError for any other text."""
        raise NotImplementedError

    def write(self, value: T) -> str:
        """The text from which `parse` reads `value` back."""
        return str(value)

    def applies(self, settings: Settings) -> bool:
        return self.when is None or self.when(settings)

    def carries(self, value: T) -> bool:
        """Whether this value follows the visitor to the next page."""
        return self.sticky

    def is_variant_of(self, other: Control[Any]) -> bool:
        """Whether it is a copy of `other`, made by `dataclasses.replace`, that reads a link the same way."""
        return (self.origin, self.default, self.allowed) == (other.origin, other.default, other.allowed)


# New values for some controls. None returns a control to its default.
Changes = Mapping[Control[Any], Any]


@dataclass(frozen=True)
class Settings:
    """`settings[CONTROL]` is the value that the link gives, or else the control's default."""

    given: Mapping[str, Any] = field(default_factory=dict)
    visitor: Visitor = field(default_factory=Visitor, compare=False, repr=False)

    def __getitem__(self, control: Control[T]) -> T:
        if control.key in self.given:
            value: T = self.given[control.key]
            return value
        return control.default_for(self) if control.default_for else control.default

    def but(self, changes: Changes) -> Settings:
        """A copy with some controls changed, just as if their widgets had been."""
        changes = self.with_kept(changes)
        cleared = {key for control in changes for key in control.clears}
        given = {key: value for key, value in self.given.items() if key not in cleared}
        given |= {control.key: value for control, value in changes.items()}
        return replace(self, given={key: value for key, value in given.items() if value is not None})

    def with_kept(self, changes: Changes) -> Changes:
        """The changes, with the present value of each control that they must leave as it is."""
        return {**{kept: self[kept] for control in changes for kept in control.keeps}, **changes}

    def over(self, defaults: Settings) -> Settings:
        """A copy that takes from `defaults` every value that it does not give itself."""
        return replace(self, given={**defaults.given, **self.given})


def complaint(control: Control[Any], error: ValueError) -> str:
    """Markdown that says why a text is no value of `control`."""
    if isinstance(error, InputError):
        return f"{control.label}: {for_markdown(str(error))}"
    return f"{control.label} takes {control.allowed}."


def from_link(query: Mapping[str, str], controls: Iterable[Control[Any]]) -> tuple[Settings, list[str]]:
    """The settings in a link, and a notice for each bad value that was replaced by its default."""
    by_key = {control.key: control for control in controls}
    given, notices = {}, []
    for key, text in query.items():
        if key in by_key:
            try:
                given[key] = by_key[key].parse(text)
            except ValueError as error:
                given_as, why = code(f"{key}={text}"), complaint(by_key[key], error)
                notices.append(f"The link's {given_as} was not used. {why} The default applies.")
        # Mail programs add keys of their own, so an unknown key gets a notice only if it looks like a typo.
        elif len(notices) < 10 and (meant := get_close_matches(key[:50].lower(), by_key, 1, cutoff=0.85)):
            notices.append(f"The link's {code(key)} is not a setting here. Did you mean `{meant[0]}`?")
    return Settings(given), notices
