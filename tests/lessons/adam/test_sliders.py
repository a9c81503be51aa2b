"""Path's chart and note for each slider."""

import re

import numpy as np
import pytest

from looplab.lessons.adam.controls.optimizer import BETA2, EPSILON
from looplab.lessons.adam.controls.surface import SURFACE
from tests.lessons.adam.by_hand import UNEVEN, adam, close, draw, link, xy
from tests.scenes import panel, text_of, trace, traces


def path_of(settings):
    """In widths of the picture."""
    scene = draw("path", settings)
    return xy(traces(scene, "Path")[1]) / np.ptp(panel(scene, "Path").layout["xaxis"]["range"])


def test_each_chart_has_the_terms_that_its_slider_acts_on_over_the_loss():
    scene, run = draw("path", **UNEVEN), adam(**UNEVEN)
    for title, name, expected in [
        ("β₁", "gradient", run.g[:, 1]),
        ("β₁", "mean m̂", run.m_hat[:, 1]),
        ("β₂", "|gradient|", np.abs(run.g[:, 1])),
        ("β₂", "√v̂", run.root[:, 1]),
        ("ε", "√v̂ of w₁", run.root[:, 0]),
        ("ε", "√v̂ of w₂", run.root[:, 1]),
        ("ε", "ε", [0.3] * 12),
        *((title, "Adam", run.loss[1:]) for title in ("β₁", "β₂", "ε")),
    ]:
        close(xy(trace(scene, title, name))[1:], np.c_[1:13, expected])


def test_the_lines_that_leave_a_trail_are_the_run_and_what_the_slider_moves():
    plots = draw("path", pin1="lr:0.3").rows[0]
    assert [[plot.data[index]["name"] for index in plot.trails] for plot in plots] == [
        ["Adam"],
        ["Adam"],
        ["mean m̂", "Adam"],
        ["√v̂", "Adam"],
        ["ε", "Adam"],
    ]


@pytest.mark.parametrize(
    ("optimizer", "keys"),
    [("sgd", "lr"), ("nesterov", "lr momentum"), ("adagrad", "lr epsilon"), ("rmsprop", "lr rho epsilon")],
)
def test_each_optimizer_has_charts_for_its_own_sliders(optimizer, keys):
    assert [plot.for_control for plot in draw("path", optimizer=optimizer).rows[0][1:]] == keys.split()


def test_the_notes_give_the_runs_numbers():
    settings = UNEVEN | {"epsilon": 0.6}
    scene, run = draw("path", **settings), adam(**settings)
    uphill, share = (run.step * run.g > 0)[:, 1].sum(), (0.6 / (run.root + 0.6)).max()
    assert f"moves a weight by {np.abs(run.step).max():.3g}." in text_of(scene, "Note on the learning rate")
    assert f"w₂ uphill in {uphill} of the 12 steps" in text_of(scene, "Note on β₁")
    assert "about 20 steps. The run has 12," in text_of(scene, "Note on β₂")
    assert f"is {run.root.min():.2g}, so ε shortens a step by up to {share:.0%}" in text_of(
        scene, "Note on ε"
    )
    assert f"falls from 72 to {adam(beta2=0.9).root[-1, 1]:.2g}." in text_of(
        draw("path", beta2=0.9), "Note on β₂"
    )
    assert "is 0.76, so ε shortens no step by more than 0.1%" in text_of(draw("path"), "Note on ε")


@pytest.mark.parametrize("surface", SURFACE.options)
def test_a_slider_that_is_said_to_change_little_does(surface):
    claims = [(BETA2, each, 0.999999, "Note on β₂") for each in (0.9, 0.97, 0.99, 0.999)]
    claims += [(EPSILON, each, 1e-12, "Note on ε") for each in (1e-8, 1e-5, 1e-3, 0.1, 1)]
    said = 0
    for control, value, end, title in claims:
        settings = link(surface=surface).but({control: value})
        if "See where" in text_of(draw("path", settings), title):
            said += 1
            assert np.abs(path_of(settings) - path_of(settings.but({control: end}))).max() < 0.025
    assert said >= 3


@pytest.mark.parametrize(
    "spoiler", [{"bias_correction": False}, {"begin_num_update": 1000}, {"amsgrad": True}]
)
def test_beta2_is_not_called_idle_where_it_acts_in_another_way(spoiler):
    assert "changes little" not in text_of(draw("path", **spoiler), "Note on β₂")


@pytest.mark.parametrize(
    ("control", "name", "optimizer"),
    [(BETA2, "β₂", "adam"), (EPSILON, "ε", "adam"), (EPSILON, "ε", "rmsprop"), (EPSILON, "ε", "adagrad")],
)
@pytest.mark.parametrize("start", [{}, {"loss": "x^2", "lr": 1e-4, "clip": "norm", "steps": 5, "start_x": 3}])
def test_one_press_opens_a_case_where_it_matters(control, name, optimizer, start):
    settings, title = link(optimizer=optimizer, **start), f"Note on {name}"
    case = settings.but(panel(draw("path", settings), title).on_click(f"See where {name} matters"))
    assert np.abs(path_of(case) - path_of(case.but({control: None}))).max() > 0.2
    assert "See where" not in text_of(draw("path", case), title)


def test_a_large_epsilon_is_named_as_the_reason_why_beta2_is_idle():
    note = text_of(draw("path", surface="plateau", epsilon=0.1, beta2=0.5), "Note on β₂")
    assert re.match(r"In every step, ε is at least 99% of √v̂ \+ ε", note)
