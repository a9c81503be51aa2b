"""The draft, as two tabs and their browser's storage see it."""

from dataclasses import replace

import pytest

from looplab.engine import InputError
from looplab.lessons.kit.classroom.draft_record import Draft
from looplab.lessons.kit.declare.lecture import Step


def titles(draft):
    return "".join(step.title for step in draft.lecture.steps)


def retitle(draft, new):
    draft.change(replace(draft.lecture, steps=tuple(map(Step, new))))


@pytest.fixture
def tabs():
    one, two = Draft(), Draft()
    for title in "ABC":
        one.add(Step(title))
    two.take(one.stored())
    return one, two


@pytest.mark.parametrize(
    ("first", "second", "both"),
    [("ABCD", "ABCE", "ABCED"), ("AC", "ABCE", "ACE"), ("AXC", "ABY", "AXY"), ("AXC", "AYC", "AYXC")],
    ids=["both add", "one removes", "each edits a step", "both edit one step"],
)
def test_two_tabs_that_write_at_once_lose_nothing(tabs, first, second, both):
    one, two = tabs
    retitle(one, first)
    retitle(two, second)
    two.take(one.stored())
    one.take(two.stored())
    assert titles(one) == both
    assert one.stored() == two.stored()


def test_a_step_that_another_tab_edits_or_removes_does_not_come_back(tabs):
    one, two = tabs
    retitle(two, "AX")
    one.take(two.stored())
    assert titles(one) == "AX"
    for count in range(40):  # more edits than the record names
        retitle(two, f"A{count}")
    one.take(two.stored())
    assert titles(one) == "A39"
    two.change(None)
    one.take(two.stored())
    assert one.lecture is None


def test_a_later_version_is_left_untouched(tabs):
    later = "---\nlooplab: 2\n---\n## A\n"
    for draft in (Draft(), tabs[0]):
        draft.take(later)
        assert (draft.stored(), draft.lecture, draft.markdown) == (None, None, later)


def test_a_refused_change_leaves_the_draft_and_undo_goes_back(tabs):
    one, _ = tabs
    with pytest.raises(InputError):
        one.add(Step("D", "x" * 60_000))
    one.change(None)
    one.undo()
    assert titles(one) == "ABC"


@pytest.mark.parametrize(("other", "index"), [("XABC", 2), ("BC", 0), ("CAB", 2), ("AXC", 1)])
def test_the_editor_stays_on_its_step_when_another_tab_moves_it(tabs, other, index):
    one, two = tabs
    two.open_step = 1
    retitle(one, other)
    two.take(one.stored())
    assert two.open_step == index
