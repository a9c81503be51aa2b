"""The model under every optimizer: its terms, its limits, its causes and its starting rates."""

from dataclasses import replace

import numpy as np
import pytest

from looplab.engine import InputError
from looplab.lessons.adam.controls.optimizer import LR, RECIPE, recipe
from looplab.lessons.adam.controls.surface import SURFACE, landscape
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.causes import rise
from looplab.lessons.adam.model.curvature import curvatures, rate_limit
from looplab.lessons.adam.model.descent import descend, outcomes
from looplab.lessons.adam.model.framing import frame
from looplab.lessons.adam.model.gradient_list import listed_run, read_gradients, term_table
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import step_terms
from looplab.lessons.kit.model.optimizer_names import OWN_SETTINGS
from tests.adam_cases import BASELINES
from tests.lessons.adam.by_hand import link

approx = pytest.approx
each_optimizer = pytest.mark.parametrize("optimizer", OWN_SETTINGS)


def typed(text, **more):
    return Landscape("typed", formula=text, **more)


def run_of(land, chosen):
    return descend(land, chosen.make(land.steps))


BOWL = typed("x^2 + 10y^2")


def test_two_steps_of_momentum_by_hand():
    # m is (2, 20), and then 0.9 · (2, 20) + (1.96, 16).
    run = run_of(BOWL, Recipe(0.01, optimizer="momentum"))
    assert run.weights[:3] == approx(np.array([[1, 1], [0.98, 0.8], [0.9424, 0.46]]))


@each_optimizer
def test_the_terms_multiply_out_to_each_move(optimizer):
    chosen = Recipe(0.01, epsilon=0.3, optimizer=optimizer, schedule="cosine", clip="norm", weight_decay=0.1)
    terms = step_terms(run := run_of(BOWL, chosen), chosen)
    assert -terms.rate * terms.m_hat / (terms.root_v_hat + terms.epsilon[:, None]) == approx(run.moves)


@each_optimizer
def test_a_control_is_shown_exactly_if_its_setting_has_an_effect(optimizer):
    settings, land = link(optimizer=optimizer, lr=0.01, epsilon=0.1, beta2=0.5), replace(BOWL, steps=9)
    others = {"beta1": 0.5, "beta2": 0.9, "momentum": 0.5, "rho": 0.5, "epsilon": 1.0, "amsgrad": True}
    others |= {"epsilon_mode": "hat", "bias_correction": False, "weight_decay": 0.1}
    usual = run_of(land, recipe(settings)).weights
    for control in (each for each in RECIPE if each.key in others):
        changed = run_of(land, recipe(settings.but({control: others[control.key]}))).weights
        assert control.applies(settings) == (changed != usual).any(), control.key


@pytest.mark.parametrize("optimizer", BASELINES)
def test_the_starting_rate_works(optimizer):
    positions = [{"surface": name} for name in SURFACE.options] + [
        {"loss": "1000x^2+y^2"},
        {"loss": "x^4", "start_x": 30},
    ]
    for position in positions:
        settings = link(optimizer=optimizer, steps=300, **position)
        land = landscape(settings)
        run = run_of(land, recipe(settings))
        # SGD cannot cross the plateau in 300 steps at any rate that the control allows.
        left = 1 if (optimizer, land.name) == ("sgd", "plateau") else 0.5
        assert run.loss[-1] - land.surface.lowest < left * (run.loss[0] - land.surface.lowest), position
        assert run.loss[120] < run.loss[0], position  # where a run usually ends
    assert link(loss="1000x^2")[LR] == 0.1  # Adam's never changes


@pytest.mark.parametrize("optimizer", BASELINES)
def test_the_ball_on_a_parabola_arrives_in_steps_that_can_be_seen(optimizer):
    """The best rate, 0.5 for SGD, would land on the minimum at once."""
    settings = link(optimizer=optimizer, loss="x^2")
    x = run_of(landscape(settings), recipe(settings)).weights[:, 0]
    assert 14 <= np.flatnonzero(abs(x) > 0.01)[-1] < 100  # the target loss is 0.01²


@each_optimizer
def test_a_map_holds_the_single_runs(optimizer):
    chosen, land = Recipe(optimizer=optimizer), replace(BOWL, steps=5)
    up = sweeps.sweepable(chosen)[1]
    cell = {"lr": sweeps.sweep_values("lr", 4)[1], up: sweeps.sweep_values(up, 4)[2]}
    assert sweeps.grid(land, chosen, "lr", up, 4).loss[2, 1] == approx(
        run_of(land, replace(chosen, **cell)).loss[-1]
    )


@pytest.mark.parametrize(
    ("land", "at", "least", "most", "exact"),
    [
        (BOWL, (5, 5), 2, 20, True),
        (Landscape(angle=30), (1, 2), 1, 60, True),
        (typed("(x+3y)^2"), (0, 0), 0, 20, True),
        (typed("y^4"), (0, 2), 48, 48, False),
        (Landscape("saddle"), (0, 0), -0.5, 1, False),
        (typed("|x|"), (0, 0), np.nan, np.nan, False),
    ],
)
def test_curvatures(land, at, least, most, exact):
    found = curvatures(land, np.array(at, float))
    assert found == approx((least, most, exact), nan_ok=True)
    assert found.condition == approx(most / least if least > 0 else np.nan, nan_ok=True)


@pytest.mark.parametrize(("optimizer", "limit"), [("sgd", 0.1), ("momentum", 0.19), ("nesterov", 0.19 / 2.8)])
@pytest.mark.parametrize(
    "more",
    [
        {},
        {"weight_decay": 3.0, "rescale_grad": 2.0},
        {"weight_decay": 3.0, "decay": "decoupled", "second_rate": 3.0},
    ],
)
def test_a_run_diverges_just_above_the_limit_and_not_just_below(optimizer, limit, more):
    assert rate_limit(BOWL, Recipe(optimizer=optimizer), np.zeros(2)) == approx(limit)
    land, chosen = Landscape(angle=30, steps=300), Recipe(optimizer=optimizer, **more)
    rates = rate_limit(land, chosen, np.zeros(2)) * np.array([[0.98], [1.02]])
    assert outcomes(land, chosen.make(land.steps, lr=rates), 2).diverged.tolist() == [False, True]


def test_the_limit_along_a_map_and_for_an_adaptive_optimizer():
    betas = np.array([0, 0.5])
    assert rate_limit(BOWL, Recipe(optimizer="momentum"), np.zeros(2), momentum=betas) == approx([0.1, 0.15])
    assert np.isnan(rate_limit(BOWL, Recipe(), np.zeros(2)))


@pytest.mark.parametrize(
    ("land", "chosen", "cause"),
    [
        (Landscape(), Recipe(), None),
        (Landscape(), Recipe(0.05, optimizer="sgd"), "above_limit"),
        (Landscape(), Recipe(10, optimizer="sgd"), "above_limit"),
        (Landscape(), Recipe(beta2=0), "short_memory"),
        (typed("(x-3)^2", start_x=2.9), Recipe(weight_decay=5.0), "decay"),
        (typed("x^2", start_x=0.01, noise=50.0), Recipe(0.1, optimizer="sgd"), "noise"),
        (typed("x^2"), Recipe(10, optimizer="rmsprop"), "long_steps"),
    ],
)
def test_the_cause_of_a_rise(land, chosen, cause):
    found = rise(land, chosen, run_of(land, chosen))
    assert (found and found.cause) == cause
    if cause == "above_limit":
        assert (found.step, found.rate, found.limit) == approx((1, chosen.lr, 2 / 60))


@pytest.mark.parametrize(
    ("text", "lr", "step", "cause"),
    [("log(x)", 2, 1, "domain"), ("sqrt(x)", 2, 2, "no_slope"), ("x^4 - x^2", 10, 5, "loss")],
)
def test_a_step_outside_the_domain_is_a_result(text, lr, step, cause):
    fault = run_of(typed(text), Recipe(lr, optimizer="sgd")).fault
    assert (fault.step, fault.cause) == (step, cause)


def test_a_sweep_counts_a_run_that_left_the_domain_and_came_back():
    land, chosen = typed("x^2 - log(x)", start_x=2.0, steps=2), Recipe(1.0, optimizer="sgd")  # 2, −1.5, 0.83
    assert outcomes(land, chosen.make(2), 1).diverged[0]
    assert np.isnan(sweeps.along(land, chosen, "lr", np.array([1.0]))[1:]).all()


def test_a_start_outside_the_domain_is_refused():
    with pytest.raises(InputError, match=r"start, \(-1\)"):
        run_of(typed("log(x)", start_x=-1.0), Recipe())


@pytest.mark.parametrize("land", [BOWL, typed("x - y"), typed("(y-40)^2", start_x=-100.0)])
def test_the_frame_holds_the_run(land):
    run = run_of(land, Recipe(0.5))
    low, high = np.transpose(frame(land, [run]))
    assert ((low < run.weights) & (run.weights < high)).all()


def test_the_frame_does_not_chase_a_run_that_diverges():
    assert np.abs(frame(BOWL, [run_of(BOWL, Recipe(1.0, optimizer="sgd"))])).max() < 20


@pytest.mark.parametrize("text", ["2,-1,0.5", "[2, −1, .5]", "2; -1; 5e-1", " 2 -1\n0.5 "])
def test_a_list_of_gradients(text):
    assert read_gradients(text) == (2, -1, 0.5)


@pytest.mark.parametrize(
    "text", ["", "0,5 0,7", "1,000", "1,500", "0,05", "1,,2", "1, nan", "1_0", "1e999", "1 " * 51]
)
def test_a_bad_list_of_gradients(text):
    with pytest.raises(InputError):
        read_gradients(text)


def test_the_terms_of_a_list_by_hand():
    table = term_table(*listed_run((2, -1), Recipe(beta1=0.5, beta2=0.75, epsilon=0), start=1))
    assert list(table) == ["t", "rate", "gradient", "m", "v", "m_hat", "v_hat", "divisor", "step", "w"]
    due = {
        "m": [1, 0],
        "v": [1, 1],
        "m_hat": [2, 0],
        "v_hat": [4, 16 / 7],
        "step": [-0.1, 0],
        "w": [0.9, 0.9],
    }
    assert {name: table[name].tolist() for name in due} == {name: approx(each) for name, each in due.items()}
    nesterov = Recipe(1, optimizer="nesterov", momentum=0.5, clip="norm", clip_at=3.5)
    table = term_table(*listed_run((3, 4), nesterov))
    assert [table[name].tolist() for name in ("g", "m", "direction")] == [[3, 3.5], [3, 5], [4.5, 6]]
