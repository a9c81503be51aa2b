"""The diagram of one iteration, and its sentence."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import TIMERS
from looplab.lessons.pacing.controls import WORK_MS
from looplab.lessons.pacing.experiments import EXPERIMENTS
from looplab.lessons.pacing.views.loop import loop
from tests.scenes import number, text_of
from tests.strategies import values

NO_TIMERS = {timer.key: 0 for timer in TIMERS.values()}


def test_the_picture_of_an_experiment_has_its_work_and_timers_in_order():
    scene = EXPERIMENTS[1].picture(EXPERIMENTS[1].start)
    times = [word for word in text_of(scene, 0).split() if word[0].isdigit()]
    assert times == ["10.5", "100", "21", "3.5", "500"]
    assert (
        scene.summary == "The work in one iteration takes 35 ms. The listener has 2 timers in each iteration."
    )


@settings(max_examples=40)
@given(values(WORK_MS), st.dictionaries(st.sampled_from(list(NO_TIMERS)), st.integers(1, 10_000)))
@example(9999, {})
@example(20, {"epoch_end_ms": 2000})
def test_the_sentence_agrees_with_the_boxes(work, timers):
    scene = loop(Settings(NO_TIMERS | timers | {WORK_MS.key: work}))
    boxes = re.findall(r"(\S+) (\S+) ms", text_of(scene, 0))
    drawn_work = sum(number(ms) for label, ms in boxes if label != "timer")
    assert number(re.search(r"takes (\S+) ms", scene.summary)[1]) == pytest.approx(drawn_work)
    count = re.search(r"has (\w+) timer", scene.summary)
    assert (int(count[1].replace("a", "1")) if count else 0) == sum(label == "timer" for label, _ in boxes)
    rate = re.search(r"no pause, the loop runs (\S+) iteration", scene.summary)
    assert bool(rate) == (work > 0 and not timers)
    if rate:
        assert number(rate[1]) * drawn_work == pytest.approx(1000, rel=1e-3)
