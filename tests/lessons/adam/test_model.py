from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.descent import descend, outcomes, paths, settled
from looplab.lessons.adam.model.problems import FIXED_SURFACES, Landscape, Script
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import angle_between, memory, noise_left, step_terms
from looplab.lessons.kit.model.optimizer_names import optimizer_named
from tests.adam_cases import follow, varied

LANDSCAPES = [Landscape(angle=30), Landscape("regression"), *map(Landscape, FIXED_SURFACES)]
every_surface = pytest.mark.parametrize("land", LANDSCAPES, ids=lambda land: land.name)


def run_of(problem, **settings):
    return descend(problem, Recipe(**settings).make(problem.steps))


@every_surface
def test_gradients_match_finite_differences(land):
    (x, y), loss, h = np.random.default_rng(0).uniform(-3, 3, (2, 300)), land.surface.loss, 1e-6
    numeric = [(loss(x + h, y) - loss(x - h, y)) / (2 * h), (loss(x, y + h) - loss(x, y - h)) / (2 * h)]
    np.testing.assert_allclose(land.surface.slope(x, y), numeric, rtol=1e-5, atol=1e-6)


@every_surface
def test_nothing_lies_below_the_marked_minima(land):
    x, y = np.meshgrid(np.linspace(-6, 6, 301), np.linspace(-6, 6, 301))
    assert land.surface.loss(x, y).min() >= land.surface.lowest - 1e-12
    for lowest in land.surface.minima:
        assert land.surface.slope(*lowest) == pytest.approx((0, 0), abs=1e-9)


def test_minibatch_gradients_are_noisy_but_average_to_the_true_one():
    land = Landscape("regression", steps=20_000)
    slopes = land.slopes()
    batches = np.array([slopes(-1.0, -1.0, step) for step in range(land.steps)])
    assert batches.mean(axis=0) == pytest.approx(land.surface.slope(-1.0, -1.0), rel=0.05)
    assert (batches[:, 1] == 0).mean() == pytest.approx((1 - 6 / 200) ** 8, abs=0.01)


def test_noise_is_seeded_and_has_its_spread():
    def noise(seed):
        slopes = Landscape(noise=3, seed=seed, steps=2000).slopes()
        return np.array([slopes(0.0, 0.0, step) for step in range(2000)])

    assert noise(1).tolist() == noise(1).tolist() != noise(2).tolist()
    assert noise(1).std() == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize("seed", range(56))
def test_a_single_run_is_adams_own_under_every_option(seed):
    land, recipe = varied(seed)
    adam = recipe.make(land.steps)
    run = descend(land, adam)
    np.testing.assert_allclose(run.weights, paths(land, adam, 1)[:, 0], rtol=1e-12, atol=1e-14)
    weights, state = run.weights[0], adam.init(run.weights[0])
    for step, grad in enumerate(run.grads):
        weights, state = adam.step(weights, grad, state)
        ours = [run.weights[step + 1], run.m[step], run.v[step], run.v_used[step]]
        np.testing.assert_allclose(ours, [weights, *state[1:]], rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("seed", range(56))
def test_the_terms_of_a_step_add_up_to_the_step_that_was_taken(seed):
    land, recipe = varied(seed)
    run = descend(land, recipe.make(land.steps))
    parts = step_terms(run, recipe)
    shrink = 1 - parts.rate * recipe.weight_decay * (recipe.decay == "decoupled")
    np.testing.assert_allclose(run.weights[:-1] * shrink + parts.step, run.weights[1:], atol=1e-12)
    np.testing.assert_allclose(
        recipe.beta1 * run.m[:-1] + (1 - recipe.beta1) * parts.g[1:], run.m[1:], atol=1e-12
    )


@pytest.mark.parametrize(("mode", "ruled"), [("paper", 0), ("hat", 10)])
def test_epsilon_dominates_early_only_where_it_is_added_before_the_correction(mode, ruled):
    # With g = 1, √v = √(1 − 0.999ᵗ) passes ε = 0.1 between t = 10 and t = 11.
    recipe = Recipe(epsilon=0.1, epsilon_mode=mode)
    parts = step_terms(descend(Script(steady_steps=50), recipe.make(50)), recipe)
    assert parts.epsilon_rules[:, 0].tolist() == [True] * ruled + [False] * (50 - ruled)


def test_memory_is_what_one_gradient_leaves_in_m():
    adam = Recipe(beta1=0.8).make(6)
    weights, state, left = np.zeros(1), adam.init([0.0]), []
    for grad in [1, 0, 0, 0, 0, 0]:
        weights, state = adam.step(weights, [grad], state)
        left.append(state.m[0])
    assert memory(0.8, np.arange(6)) == pytest.approx(np.array(left) / left[0])


def test_the_noise_left_is_that_of_a_simulated_mean():
    noise, m = np.random.default_rng(0).normal(size=(200, 5000)), 0
    for row in noise:
        m = 0.9 * m + 0.1 * row
    assert noise_left(0.9) == pytest.approx(m.std(), rel=0.03)


def test_turn():
    before, after = np.array([[1.0, 0], [1, 1], [0, 0]]), np.array([[0, -2.0], [3, 3], [-1, -1]])
    assert angle_between(before, after).tolist() == [90, 0, 0]


@pytest.mark.parametrize(("first_index", "moved"), [(0, 0), (1, 0.01)])
def test_a_warm_up_from_0_wastes_the_first_step_where_it_is_asked_for_0(first_index, moved):
    assert -run_of(Script(), warm_up=10, first_index=first_index).moves[0] == pytest.approx([moved] * 2)


@pytest.mark.parametrize(
    ("problem", "optimizer", "fault"),
    [
        (Script(sizes=(1, 0), precision="float16"), Recipe().make(1), (1, 1, "zero_by_zero")),
        (Script(sizes=(1, 0)), Recipe(epsilon=0).make(1), (1, 1, "zero_by_zero")),
        (Script(sizes=(1e-3, 1), precision="float16"), Recipe().make(1), (1, 0, "by_zero")),
        (Script(sizes=(1e-4, 1), precision="float16"), optimizer_named("rmsprop", 0.1), (1, 0, "by_zero")),
        (Script(sizes=(1, 1e4), precision="float16"), Recipe().make(1), (1, 1, "v")),
        (Script(sizes=(1e5, 1), precision="float16"), Recipe().make(1), (1, 0, "gradient")),
        (Script("steady", (1, 4e4), 5, precision="float16"), optimizer_named("momentum", 1e-3), (2, 1, "m")),
        (Script("steady", (1, 1e4), 9, precision="float16"), optimizer_named("sgd", 1), (7, 1, "weight")),
        # w₂ = 1.2 · (−599)ᵗ, and 30 w₂² passes 1.8e308 at t = 56.
        (Landscape(), optimizer_named("sgd", 10), (56, 0, "loss")),
    ],
)
def test_a_run_ends_at_its_first_overflow_and_names_it(problem, optimizer, fault):
    run = descend(problem, optimizer)
    assert run.fault == fault
    assert run.steps == fault[0]
    assert np.isfinite(run.weights[run.good]).all()
    assert run.arrival(np.inf) is None


def test_settled():
    cases = ([], [True], [True, False], [True, False, True, True])
    assert [settled(np.array(case, bool)) for case in cases] == [None, 0, None, 2]


def test_sgd_arrives_when_the_arithmetic_says():
    # On a round bowl at rate 0.5 the loss falls fourfold a step, and 4⁷ is the first power past 10,000.
    land = Landscape(steepness=1)
    assert descend(land, optimizer_named("sgd", 0.5)).arrival(land.goal) == 7
    found = outcomes(land, optimizer_named("sgd", [[0.5], [1e-3], [2.5], [1e200]]), 4)
    np.testing.assert_array_equal(found.arrival, [7, np.nan, np.nan, np.nan])
    assert found.diverged.tolist() == [False, False, True, True]


def test_the_best_rate_for_sgd_is_just_under_its_limit():
    # SGD diverges from 2 / 60 on, and is quickest at 2 / 61.
    assert sweeps.best_rate(Landscape(), partial(optimizer_named, "sgd")) == pytest.approx(2 / 61, rel=0.03)
    assert sweeps.best_rate(Landscape(), partial(optimizer_named, "sgd"), most=0.01) == 0.01


@pytest.mark.parametrize(("across", "up"), [("lr", "beta1"), ("beta2", "epsilon"), ("weight_decay", "lr")])
def test_each_cell_of_a_grid_is_its_own_run(across, up):
    land, recipe = Landscape(steps=12, noise=0.1), Recipe(schedule="cosine", second_rate=2)
    found = sweeps.grid(land, recipe, across, up, size=4)
    for row, column in np.ndindex(4, 4):
        values = {across: sweeps.sweep_values(across, 4)[column], up: sweeps.sweep_values(up, 4)[row]}
        run = descend(land, replace(recipe, **values).make(12))
        assert found.loss[row, column] == pytest.approx(run.loss[-1], rel=1e-7)


def test_a_sweep_is_blank_from_an_overflow_on_and_spares_the_other_runs():
    script = Script(sizes=(1, 0), steady_steps=3)
    swept = sweeps.along(script, Recipe(), "epsilon", np.array([0, 1e-8]))
    assert np.isnan(swept[1:, 0]).all()
    np.testing.assert_allclose(swept[1:, 1], follow(Recipe().make(3), [0.0, 0.0], [[1, 0]] * 3))


@pytest.mark.parametrize("setting", sweeps.SPANS)
def test_a_value_finds_its_own_place_in_the_span(setting):
    values = sweeps.sweep_values(setting, 64)
    assert [round(63 * sweeps.position(setting, value)) for value in values] == list(range(64))
    assert sweeps.position(setting, 0) == 0
