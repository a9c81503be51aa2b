"""The address bar holds the page's state. Widgets write to it, and every run reads from it.

Over a slow network a browser may send an address, or a widget's value, that the server has since replaced.
So each link gets a number, which the browser sends back in a hidden widget. It is called the stamp.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NoReturn
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from looplab.lessons.kit.declare.controls import Text
from looplab.lessons.kit.declare.course import page_file
from looplab.lessons.kit.declare.lesson import PAGE_KEYS
from looplab.lessons.kit.declare.link_keys import HELD as HELD
from looplab.lessons.kit.declare.link_keys import HIDE as HIDE
from looplab.lessons.kit.declare.link_keys import LECTURE as LECTURE
from looplab.lessons.kit.declare.link_keys import LOCK as LOCK
from looplab.lessons.kit.declare.link_keys import ON_EVERY_PAGE as ON_EVERY_PAGE
from looplab.lessons.kit.declare.link_keys import PRESENT as PRESENT
from looplab.lessons.kit.declare.link_keys import ROOM as ROOM
from looplab.lessons.kit.declare.link_keys import STEP as STEP
from looplab.lessons.kit.declare.link_keys import is_bare
from looplab.lessons.kit.declare.settings import Changes, Control, Settings, from_link
from looplab.lessons.kit.page.session import this_page
from looplab.lessons.kit.text import code

STAMP = "stamp"


@dataclass
class _Visit:
    """What one browser tab's last run left behind."""

    path: str = ""
    controls: tuple[Control[Any], ...] = ()
    query: dict[str, str] = field(default_factory=dict)
    published: dict[str, str] = field(default_factory=dict)  # the last query that the browser was sent
    number: int = 1  # of that query
    beneath: Mapping[str, str] = field(default_factory=dict)  # a step's own link
    sticky: dict[str, str] = field(default_factory=dict)
    unchosen: dict[str, str] = field(default_factory=dict)  # written by an opening or a step, and not sticky
    set_aside: dict[str, str | None] = field(default_factory=dict)  # cleared by a control that restores
    told: list[str] = field(default_factory=list)  # notices that wait for the next run
    notices: list[str] = field(default_factory=list)  # and those that this run shows
    first_query: dict[str, str] | None = None  # the address at which this tab opened the app
    runs: int = 0  # of the whole page, with any that `go` has asked for
    way_back: list[tuple[str, dict[str, str]]] = field(default_factory=list)  # the links that Next has left


def _visit() -> _Visit:
    # A run asks often, and each look into the session's state is slow. So look once.
    visit: _Visit = st.session_state.get("visit") or st.session_state.setdefault("visit", _Visit())
    return visit


def open_page(
    path: str, controls: Iterable[Control[Any]] = ON_EVERY_PAGE, opening: Mapping[str, str] | None = None
) -> None:
    """Take in the address. Call once, first in a run. An address that names no setting gets `opening`."""
    visit, address = _visit(), st.query_params.to_dict()
    visit.controls, visit.beneath, visit.runs = tuple(controls), {}, visit.runs + 1
    if visit.first_query is None:
        visit.first_query = address
    arriving = visit.path != path
    if arriving:
        visit.unchosen = dict(opening or {})
    if arriving or (visit.query == visit.published and browser_has(visit.number)):
        first = opening if opening and is_bare(address, visit.controls) else {}
    else:
        first, address = {}, visit.query
    returning = arriving or (_is_scripted(visit.published) and not _is_scripted(address))
    sticky_keys = {control.key for control in _sticky(visit.controls, address)} if returning else ()
    followed = {key: text for key, text in visit.sticky.items() if key in sticky_keys}
    visit.query = {**first, **followed, **address}
    visit.path, visit.notices, visit.told = path, visit.told, []
    publish()


def runs() -> int:
    """How many runs of the whole page have begun. A move to another page counts once it is asked for."""
    return _visit().runs


def number() -> int:
    return _visit().number


def browser_has(link_number: int) -> bool:
    """Whether it had drawn that link when it asked for this run. True for Back, which sends no stamp."""
    return bool(st.session_state.get(STAMP, link_number) >= link_number)


def stamp() -> None:
    """Draw the stamp. Call it once a run, after `publish` and after the widgets that show the link."""
    # A box for text or for a number would go through all of the session's state each time it is drawn.
    st.pagination(2**31 - 1, default=number(), max_visible_pages=1, key=STAMP)


def _sticky(controls: Iterable[Control[Any]], query: Mapping[str, str]) -> list[Control[Any]]:
    """An experiment or a step speaks of its own data, so the visitor's choice waits outside."""
    return [control for control in (ON_EVERY_PAGE if _is_scripted(query) else controls) if control.sticky]


def _is_scripted(query: Mapping[str, str]) -> bool:
    return "experiment" in query or STEP.key in query


def publish() -> None:
    """Bring the address bar up to date, and remember what should follow the visitor to the next page."""
    visit = _visit()
    if not visit.query == visit.published == st.query_params.to_dict():
        st.query_params.from_dict(visit.query)
        visit.published, visit.number = dict(visit.query), visit.number + 1
    st.session_state[STAMP] = visit.number
    this_page().visitor.room = visit.query.get(ROOM.key, "")
    unchosen = dict(visit.unchosen.items() & visit.query.items())
    sticky = [control for control in _sticky(visit.controls, visit.query) if control.key not in unchosen]
    settings, _ = from_link({c.key: visit.query[c.key] for c in sticky if c.key in visit.query}, sticky)
    for control in sticky:
        visit.sticky.pop(control.key, None)
        if control.key in settings.given and control.carries(settings[control]):
            visit.sticky[control.key] = visit.query[control.key]


def read() -> tuple[Settings, list[str]]:
    """The page's settings, and notices in Markdown, such as for values that were not used."""
    visit = _visit()
    settings, complaints = from_link(whole_query(), visit.controls)
    notices = complaints + _unknown_names() + visit.notices + visit.told
    return Settings(settings.given, this_page().visitor), notices


def arrived_with(key: str) -> bool:
    """Whether the visitor came from outside the app by a link with this key."""
    return key in (_visit().first_query or {})


def path() -> str:
    """The open page's path."""
    return _visit().path


def query() -> dict[str, str]:
    """The keys and values now in the link."""
    return dict(_visit().query)


def underlay(beneath: Mapping[str, str]) -> None:
    """For this run, these values stand in for any that the link leaves out."""
    _visit().beneath = beneath


def whole_query() -> dict[str, str]:
    """The link's keys and values, over those that lie beneath it."""
    visit = _visit()
    return {**visit.beneath, **visit.query}


def as_whole_lesson() -> dict[str, str]:
    """The link of the open step's settings. Texts that the visitor chose earlier replace its own."""
    visit = _visit()
    visit.unchosen |= visit.beneath
    of_the_step = {key: text for key, text in visit.beneath.items() if key not in visit.sticky}
    dropped = (STEP.key, LECTURE.key, "experiment", HELD.key)
    shown = {key: text for key, text in (of_the_step | visit.query).items() if key not in dropped}
    if HELD.key in visit.query:  # what was locked returns to its value, or to its default
        locked = {HIDE.key, LOCK.key, *_listed(HIDE, visit.query), *_listed(LOCK, visit.query)}
        shown = {} if "all" in locked else {key: text for key, text in shown.items() if key not in locked}
    return shown | locks_for_lesson()


def start_of_place() -> dict[str, str]:
    """The link without the settings that the visitor has changed in a step or an experiment."""
    kept = ("experiment", STEP.key, LECTURE.key, *(control.key for control in ON_EVERY_PAGE))
    return {key: text for key, text in query().items() if key in kept}


def write(changes: Changes) -> dict[str, str]:
    """Link values for some controls."""
    return {control.key: control.write(value) for control, value in changes.items() if value is not None}


def go(path: str, new_query: Mapping[str, str]) -> NoReturn:
    """Open another link of this app. The room and the presenter's view come along."""
    whole = {key: text for key, text in query().items() if key in (ROOM.key, PRESENT.key)} | dict(new_query)
    if path != _visit().path:
        _visit().runs += 1  # so that a change that is still waiting asks for no fragment of this page
        st.switch_page(page_file(path), query_params=whole)
    replace(whole)
    st.rerun()


def go_on(path: str, new_query: Mapping[str, str]) -> NoReturn:
    """As `go`, for a presenter's Next where no step lies behind. `go_back` undoes it."""
    visit = _visit()
    visit.way_back = [*visit.way_back[-50:], (visit.path, query())]
    go(path, new_query)


def can_go_back() -> bool:
    return bool(_visit().way_back)


def go_back() -> NoReturn:
    path, left = _visit().way_back.pop()
    go(path, {key: text for key, text in left.items() if key not in (ROOM.key, PRESENT.key)})


def change(changes: Changes) -> None:
    """Set controls from a callback. Anywhere else, follow it with `st.rerun()`."""
    if any(control.keeps for control in changes):
        changes = read()[0].with_kept(changes)
    cleared = {key for control in changes for key in control.clears if not fixed(key)}
    for control in changes:
        _visit().unchosen.pop(control.key, None)
    dropped = cleared | {control.key for control in changes}
    restored = {key: text for control in changes for key, text in _restored(control, changes[control])}
    replace({key: text for key, text in query().items() if key not in dropped} | restored | write(changes))


def _restored(control: Control[Any], value: Any) -> Iterator[tuple[str, str]]:
    """What returns to the link as a control takes this value. On leaving its default, it sets that aside."""
    visit = _visit()
    for key in (key for key in control.clears if control.restores and not fixed(key)):
        if value == control.default:
            if (text := visit.set_aside.pop(key, None)) is not None:
                yield key, text
        elif key in visit.query or read()[0][control] == control.default:
            visit.set_aside[key] = visit.query.get(key)


def enter(control: Control[Any], text: str) -> None:
    """Set a control from typed text. Raises ValueError if it takes no such value."""
    if not fixed(control.key):
        change({control: control.parse(control.tidy(text))})


def replace(new_query: Mapping[str, str]) -> None:
    """Swap the whole link, from a callback."""
    _visit().query = dict(new_query)


def tell(notice: str) -> None:
    """Show a line of Markdown above the page on its next run."""
    _visit().told.append(notice)


def tell_now(notice: str) -> None:
    """Show a line of Markdown above the page on this run. Call it before the header is drawn."""
    _visit().notices.append(notice)


def _named(*listings: Text) -> list[str]:
    """A step's own names hold together with those of the address."""
    visit = _visit()
    links = visit.beneath, visit.query
    return [name for listing in listings for each in links for name in _listed(listing, each)]


def _unknown_names() -> list[str]:
    """A notice for each name under `hide` or `lock` that is no control's key."""
    notices = []
    for listing in () if HELD.key in _visit().query else (HIDE, LOCK):  # held ones may be another page's
        names = _named(listing)[:50]
        keys = ["all", *(control.key for control in _visit().controls)] if names else []
        for name in [name for name in names if name not in keys][:5]:
            meant = "".join(
                f" Did you mean `{key}`?" for key in get_close_matches(name[:50].lower(), keys, 1)
            )
            notices.append(
                f"The link's `{listing.key}` names {code(name)}, which is not a control here.{meant}"
            )
    return notices


def _listed(listing: Text, query: Mapping[str, str]) -> list[str]:
    return query.get(listing.key, "").replace(",", " ").split()


def locks_for_script() -> dict[str, str]:
    """The address's `hide` and `lock`, for a step or an experiment. Its own values win, and ours wait."""
    visit = _visit()
    locks = {
        listing.key: visit.query[listing.key] for listing in (HIDE, LOCK) if _listed(listing, visit.query)
    }
    own = {control.key for control in visit.controls} - set(PAGE_KEYS) | {"view"}
    values = urlencode({key: text for key, text in visit.query.items() if key in own and fixed(key)})
    return locks and locks | {HELD.key: visit.query.get(HELD.key, f"{visit.path}?{values}")}


def locks_on(keys: Iterable[str]) -> dict[str, str]:
    """The address's `hide` and `lock`, as far as they concern these controls."""
    kept = {"all", *keys}
    names = {each.key: [name for name in _listed(each, query()) if name in kept] for each in (HIDE, LOCK)}
    return {key: ",".join(listed) for key, listed in names.items() if listed}


def locks_for_lesson() -> dict[str, str]:
    """The address's `hide` and `lock` for the open page's whole lesson, with the values that waited."""
    visit = _visit()
    held_path, _, values = visit.query.get(HELD.key, "").partition("?")
    held = dict(parse_qsl(values, keep_blank_values=True)) if held_path == visit.path else {}
    return held | locks_on(control.key for control in visit.controls)


def hidden(key: str) -> bool:
    return not {key, "all"}.isdisjoint(_named(HIDE))


def fixed_keys() -> list[str]:
    """The controls that the link's author has put out of reach. It may hold "all".

    Two controls that clear each other are two ways to set one thing, so a lock on either holds both.
    """
    if not (named := _named(HIDE, LOCK)):
        return []
    controls = _visit().controls
    held = [control for control in controls if control.key in named]
    return named + [c.key for c in controls if any(c.key in h.clears and h.key in c.clears for h in held)]


def fixed(key: str) -> bool:
    return not {key, "all"}.isdisjoint(fixed_keys())
