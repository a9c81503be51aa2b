import re

import numpy as np
import pytest
from hypothesis import given as for_any
from hypothesis import settings
from hypothesis import strategies as st

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import MODE, TIMERS
from looplab.lessons.pacing.views.timeline import timelines
from tests.pages import open_page, summary_of
from tests.scenes import number, text_of, trace, traces


def test_the_sentence_gives_both_modes():
    assert summary_of(open_page("pacing", mode="ADDITIVE", timer_ms=500, work_ms=35)) == (
        "ADDITIVE sleeps 465 ms an iteration and repeats every 500 ms. "
        "SIMPLE sleeps 500 ms an iteration and repeats every 535 ms."
    )


# Three iterations of 100 ms, of which 30 come before the forward hook.
# Its timer is 50, and the iteration's 400.
GIVEN = {"timer_ms": 400, TIMERS["forward"].key: 50, "work_ms": 100, "epochs": 1, "batches": 3}
SLEEPS = {
    "SIMPLE": [(30, 80), (150, 550), (580, 630), (700, 1100), (1130, 1180), (1250, 1650)],
    "ADDITIVE": [(30, 80), (150, 550), (650, 950), (1050, 1350)],
}
WORK_ENDS = {
    "SIMPLE": [30, 140, 150, 580, 690, 700, 1130, 1240, 1250],
    "ADDITIVE": [30, 140, 150, 580, 640, 650, 980, 1040, 1050],
}
LANES = {"SIMPLE": 1, "ADDITIVE": 0}


def draw(mode, **given):
    return timelines(Settings(GIVEN | {MODE.key: mode} | given))


def frame_at(scene, ms):
    return int(np.searchsorted(scene.scrubber.values, ms))


def blocks(drawn, lane):
    """The start and end of each rectangle in a lane."""
    x, y = (np.reshape(drawn[axis], (-1, 6))[:, :4] for axis in "xy")
    x = x[np.isclose(y.mean(axis=1), lane)]
    return np.stack([x.min(axis=1), x.max(axis=1)], axis=1)


@pytest.mark.parametrize("mode", LANES)
def test_each_lane_has_the_work_and_sleep_worked_by_hand(mode):
    scene = draw(mode)
    assert blocks(trace(scene, "Timelines", "sleep (ms)"), LANES[mode]) == pytest.approx(
        np.array(SLEEPS[mode])
    )
    work = blocks(trace(scene, "Timelines", "work"), LANES[mode])
    assert work[:, 1] == pytest.approx(WORK_ENDS[mode])
    assert work[:, 1] - work[:, 0] == pytest.approx([30, 60, 10] * 3)
    names = traces(scene, "Timelines")[4]
    assert dict(zip(np.floor(names["y"]), names["text"], strict=True)) == {
        1: "<b>SIMPLE</b>: sleep for the whole timer" + " ◂ chosen" * (mode == "SIMPLE"),
        0: "<b>ADDITIVE</b>: sleep for the time that is left" + " ◂ chosen" * (mode == "ADDITIVE"),
    }


def test_additive_ends_each_iteration_on_a_dotted_line():
    lines = np.unique(trace(draw("SIMPLE"), "Timelines", "every 400 ms")["x"])
    assert lines == pytest.approx([end for _, end in SLEEPS["ADDITIVE"][1:]])


def test_each_sleep_is_labelled_in_its_middle():
    labels = traces(draw("SIMPLE"), "Timelines")[2]
    assert labels["x"] == pytest.approx(np.mean(SLEEPS["SIMPLE"] + SLEEPS["ADDITIVE"], axis=1))
    assert list(labels["y"]) == [1] * 6 + [0] * 4
    assert list(labels["text"]) == ["", "400"] * 4 + ["300", "300"]
    assert list(labels["hovertext"][:2]) == [
        "50 ms of sleep after the forward pass",
        "400 ms of sleep after the iteration",
    ]


@pytest.mark.parametrize(
    ("ms", "simple", "additive"), [(500, 0, 0), (1000, 1, 2), (1400, 2, 3), (1649, 3, 3)]
)
def test_the_clock_moves_the_line_and_counts_the_iterations(ms, simple, additive):
    scene = draw("SIMPLE")
    frame = frame_at(scene, ms)
    assert f"{simple} under SIMPLE, {additive} under ADDITIVE" in text_of(scene, frame=frame)
    assert traces(scene, "Timelines", frame)[3]["x"] == pytest.approx([ms, ms], abs=9)


def test_the_periods_count_from_the_second_iteration():
    scene = draw("SIMPLE")
    for name, period in ("SIMPLE", 550), ("ADDITIVE", 400):
        drawn = trace(scene, "Time per iteration", name)
        assert list(drawn["x"]) == [2, 3]
        assert drawn["y"] == pytest.approx([period, period])
    assert scene.summary == (
        "SIMPLE sleeps 450 ms an iteration and repeats every 550 ms. "
        "ADDITIVE sleeps 300 ms an iteration and repeats every 400 ms."
    )


def test_jitter_shows_in_simples_periods_alone():
    scene = draw("SIMPLE", jitter=40, seed=3)
    work = 100 + 40 * np.random.default_rng(3).uniform(-1, 1, 3)
    assert trace(scene, "Time per iteration", "SIMPLE")["y"] == pytest.approx(450 + work[1:])
    assert (
        f"takes {450 + work[1:].min():.0f} to {450 + work[1:].max():.0f} ms an iteration. " in scene.summary
    )
    assert scene.summary.endswith("every 400 ms.")


@pytest.mark.parametrize(
    ("mode", "ms", "numbers", "hook", "reached"),
    [
        ("SIMPLE", 600, "50 ms, however long the work took", "forward pass", 580),
        ("SIMPLE", 800, "400 ms, however long the work took", "iteration", 700),
        ("ADDITIVE", 200, "400 ms: the first time, nothing is subtracted", "iteration", 150),
        ("ADDITIVE", 600, "max(50 − 500, 0) = 0 ms", "forward pass", 580),
        ("ADDITIVE", 800, "max(400 − 100, 0) = 300 ms", "iteration", 650),
    ],
)
def test_the_rule_follows_the_latest_call(mode, ms, numbers, hook, reached):
    scene, rule = draw(mode), "timer" if mode == "SIMPLE" else "max(timer − elapsed, 0)"
    assert text_of(scene, "The rule", frame_at(scene, ms)).startswith(
        f"sleep = {rule} = {numbers} after the {hook}, {reached} ms into the run"
    )


def test_one_long_iteration_is_named_and_not_averaged_in():
    assert timelines(Settings({"work_ms": 200, "epoch_end_ms": 2000})).summary == (
        "SIMPLE repeats every 700 ms, except for one iteration of 2,700 ms. "
        "ADDITIVE repeats every 500 ms, except for one iteration of 2,200 ms."
    )


def test_a_run_that_ends_before_it_settles_says_so():
    scene = timelines(Settings({"work_ms": 35, "forward_ms": 600}))
    assert scene.summary.endswith("every 500 ms. In a longer run, ADDITIVE settles at 600 ms.")


TIMES = st.sampled_from([0, 35, 200, 500, 600, 2000])
ANY_RUN = st.fixed_dictionaries(
    {"mode": st.sampled_from(list(LANES)), "work_ms": TIMES, "batches": st.integers(2, 5)},
    optional={"jitter": st.sampled_from([5, 60]), **{timer.key: TIMES for timer in TIMERS.values()}},
)


@settings(max_examples=40)
@for_any(ANY_RUN)
def test_the_sentence_agrees_with_the_drawn_periods(link):
    scene = timelines(Settings(link))
    first, second, *later = scene.summary.split(". ")
    assert first.startswith(link["mode"])
    for sentence in first, second:
        drawn = [round(ms) for ms in trace(scene, "Time per iteration", sentence.split()[0])["y"]]
        if usual := re.search(r"every (\S+) ms", sentence):
            others = [ms for ms in drawn if ms != number(usual[1])]
            said = re.search(r"except for (\w+)", sentence)
            assert len(others) == (int(said[1].replace("one", "1")) if said else 0) < len(drawn) / 2
            drawn = others
        if drawn:
            span = re.search(r"(?:takes|of) (\S+)(?: to (\S+))? ms", sentence)
            assert (number(span[1]), number(span[2] or span[1])) == (min(drawn), max(drawn))
    for sentence in later:
        longer = timelines(Settings(link | {"batches": 100}))
        last = trace(longer, "Time per iteration", "ADDITIVE")["y"][-1]
        assert number(sentence.split()[-2]) == pytest.approx(last)


@settings(max_examples=25)
@for_any(ANY_RUN)
def test_the_rule_checks_on_a_calculator(link):
    scene = timelines(Settings(link | {"mode": "ADDITIVE", "timer_ms": 2000, "batches": 4, "epochs": 4}))
    lines = re.findall(r"max\((\d+) − (\S+), 0\) = <b[^>]*>(\S+) ms", scene.panels[-1].html)
    assert lines
    for timer, elapsed, sleep in lines:
        assert number(sleep) == pytest.approx(max(number(timer) - number(elapsed), 0), abs=1e-9)
