"""Some `:has()` rules make Chromium style the whole page again after every change of a figure.

One of them cost 5 ms for each element that a redraw added, and halved the rate of a drag.
"""

import re

import pytest

from tests.pages import ROOT

HAS = re.compile(r":has\(((?:[^()]|\([^()]*\))*)\)")


def selectors(css):
    """Without comments, and with each attribute test written as a class."""
    css = re.sub(r"\[[^\]]*\]", ".attribute", re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL))
    for listing in re.findall(r"([^{}@]+)\{[^{}]*\}", css):
        yield from (each.strip() for each in re.split(r",(?![^()]*\))", listing))


def is_slow(selector):
    """Whether any new element may change what a `:has()` matches, or a change then concerns any element."""
    if any("*" in argument or ":not(" in argument for argument in HAS.findall(selector)):
        return True
    *before, subject = re.sub(r"\([^()]*\)", "", HAS.sub(":HAS", selector)).split()
    return any(":HAS" in part for part in before) and "." not in subject


@pytest.mark.parametrize(
    ("selector", "slow"),
    [
        (".row:has(> * > .slider)", True),
        ("body:has(.player:not([hidden])) .keys", True),
        (".header:has(.guide) > :first-child", True),
        (".blocks svg:has(.lit) text", True),
        (".row:has(.slider)", False),
        ("body:has(.guide, .room) .keys", False),
    ],
)
def test_the_slow_kinds_are_recognised(selector, slow):
    assert [is_slow(each) for each in selectors(selector + " { color: red }")] == [slow]


def test_no_style_sheet_has_one():
    sheets = sorted(ROOT.glob("lessons/**/*.css"))
    assert len(sheets) > 20
    assert [
        (sheet.name, each) for sheet in sheets for each in selectors(sheet.read_text()) if is_slow(each)
    ] == []
