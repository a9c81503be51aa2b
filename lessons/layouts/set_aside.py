"""Keeps the typed sentences, and the kind of stand-in, while other texts or vectors are chosen."""

from collections.abc import Callable
from typing import Any, TypeVar

from looplab.lessons.kit.data import Chooser
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.controls import CORPUS, STAND_INS, TEXT, VECTORS

T = TypeVar("T")

_CLEARED: dict[Chooser[Any], Control[str]] = {CORPUS: TEXT, VECTORS: STAND_INS}


def _kept(settings: Settings) -> dict[str, str]:
    return settings.visitor.own("set aside in layouts", dict)


def remembering(show: Callable[[Settings], T]) -> Callable[[Settings], T]:
    """Takes note whenever a figure or the code is drawn, which needs no run of the whole page."""

    def noted(settings: Settings) -> T:
        _kept(settings).update({c.key: settings[c] for c in _CLEARED.values() if c.key in settings.given})
        return show(settings)

    return noted


def menus(settings: Settings) -> list[str]:
    return [settings[menu] for menu in _CLEARED]


def bring_back(settings: Settings) -> None:
    """A menu has to drop these from the link, where they overrule it. Choosing them again returns them."""
    from looplab.lessons.kit.page import link  # it imports Streamlit, which a notebook does without

    away: set[str] = settings.visitor.own("menus on other data in layouts", set)
    for menu, control in _CLEARED.items():
        if control.key not in settings.given:
            if settings[menu] != menu.default:
                away.add(menu.key)
                continue
            value = _kept(settings).pop(control.key, None)
            if value is not None and menu.key in away and menu.key in settings.given:
                link.change({control: value})
                link.rerun()
        away.discard(menu.key)
