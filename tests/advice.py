"""Reads advice as a student would, so that a test follows the page's words and not its own copy of them."""

import re

from tests.scenes import number

_NUMBER = r"−?\d(?:[\d.,]*\d)?(?:e−?\d+)?"
_DIRECTIONS = {"raise": 1, "lower": -1}


def follow(text, name, control, settings):
    """The settings after "Raise <name> to 3", or the like. Its verb must agree with its number."""
    found = re.search(rf"(?i)\b(raise|lower|move|set|change) {re.escape(name)} to ({_NUMBER}|float\d+)", text)
    assert found, f"Nothing tells the student to change {name}: {text}"
    verb, value = found[1].lower(), found[2]
    value = value if value.startswith("float") else control.parse(f"{number(value):.12g}")
    assert value != settings[control]
    if verb in _DIRECTIONS:
        assert (value - settings[control]) * _DIRECTIONS[verb] > 0, text
    return settings.but({control: value})
