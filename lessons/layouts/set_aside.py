"""Keeps the typed sentences, and the kind of stand-in, while other texts or vectors are chosen."""

from typing import Any

from looplab.lessons.kit.data import Chooser
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.controls import CORPUS, STAND_INS, TEXT, VECTORS

_CLEARED: dict[Chooser[Any], Control[str]] = {CORPUS: TEXT, VECTORS: STAND_INS}


def followed(settings: Settings) -> object:
    return [settings[control] for pair in _CLEARED.items() for control in pair]


def bring_back(settings: Settings) -> None:
    """A menu has to drop these from the link, where they overrule it. Choosing them again returns them."""
    from looplab.lessons.kit.page import link  # it imports Streamlit, which a notebook does without

    kept: dict[str, str] = settings.visitor.own("set aside in layouts", dict)
    away: set[str] = settings.visitor.own("menus on other data in layouts", set)
    for menu, control in _CLEARED.items():
        if control.key in settings.given:
            kept[control.key] = settings[control]
        elif settings[menu] != menu.default:
            away.add(menu.key)
            continue
        elif (value := kept.pop(control.key, None)) is not None and menu.key in away & settings.given.keys():
            link.change({control: value})
            link.rerun()
        away.discard(menu.key)
