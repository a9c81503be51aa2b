"""Every number and claim of the guide, against a hand calculation or the run that its step draws."""

from dataclasses import replace

import numpy as np
import pytest

from looplab.lessons.adam.controls.optimizer import recipe
from looplab.lessons.adam.controls.surface import landscape
from looplab.lessons.adam.model.descent import descend
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import step_terms
from tests.guides import step


def run(number, **changes):
    settings = step("adam", number).settings
    land = landscape(settings)
    return descend(land, replace(recipe(settings), **changes).make(land.steps))


def arrival(number, **changes):
    return run(number, **changes).arrival(landscape(step("adam", number).settings).goal)


def says(number, *phrases):
    for phrase in phrases:
        assert phrase in step("adam", number).text


def test_the_first_step_on_the_parabola():
    says(1, "Here it is 0.1", "the gradient is 2, so the first step is −0.2", "lands at 0.8", "rate to 0.3")
    assert (run(1).grads[0, 0], *run(1).weights[:2, 0]) == pytest.approx((2, 1, 0.8))
    assert (np.diff(np.abs(run(1).moves[:, 0])) < 0).all()
    assert arrival(1, lr=0.3) < arrival(1)


def test_too_large_a_step():
    says(2, "rate of 0.9, the first step is −1.8", "from 1 to −0.8", "At 0.5,", "At 2, each jump is three")
    assert run(2).weights[:3, 0] == pytest.approx([1, -0.8, 0.64])
    assert run(2, lr=0.5).weights[1, 0] == 0
    assert run(2, lr=1).weights[:4, 0] == pytest.approx([1, -1, 1, -1])
    assert run(2, lr=2).moves[:3, 0] == pytest.approx([-4, 12, -36])
    says(2, "At 1, the ball jumps between 1 and −1")


def test_no_rate_suits_the_ravine():
    says(4, "x^2 + 100y^2", "below 0.01", "After 100 steps, it has not reached")
    assert run(4).steps == 100
    assert np.abs(run(4, lr=0.01).weights[:, 1]) == pytest.approx(2)
    assert all(arrival(4, lr=lr) is None for lr in [0.001, *np.linspace(0.009, 0.0101, 23), 0.1])


def test_momentum_crosses_the_ravine_at_the_same_rate():
    says(5, "here 0.7,", "arrives in 43 steps", "Then try 0.99")
    w, m, losses = np.array([-4.0, 2.0]), 0, []
    for _ in range(100):
        losses.append(w**2 @ [1, 100])
        m = 0.7 * m + w * [2, 200]
        w = w - 0.009 * m
    assert arrival(5) == np.flatnonzero(np.array(losses) > 416e-4)[-1] + 1 == 43
    assert run(5, momentum=0).weights == pytest.approx(run(4).weights)
    assert run(5, momentum=0.99).weights[:, 0].max() > 3


def test_rmsprop_moves_both_weights_alike():
    says(6, "−8 for $x$ and 400 for $y$", "about lr", "rate to 0.3")
    assert run(6).grads[0] == pytest.approx([-8, 400])
    assert np.abs(run(6).moves[10:20]) == pytest.approx(0.05, rel=0.25)
    late = run(6, lr=0.3)
    assert np.abs(late.weights[-20:]).max() < 1  # it began 4.5 away
    assert (np.abs(late.moves[-20:, 1]) > 0.1).all()


def test_adam_settles_unless_it_has_too_much_momentum():
    says(7, "is 0.9 and", "is 0.999", "about 10 steps, and $v$ about 1,000", "to 0.99.")
    says(7, f"is {recipe(step('adam', 7).settings).beta1}. Raise it")
    assert (1 / (1 - Recipe.beta1), 1 / (1 - Recipe.beta2)) == pytest.approx((10, 1000))
    assert np.abs(run(7).moves[-1]).max() < 0.001
    assert run(7, beta1=0.99).weights[:, 0].max() > 2


def test_bias_correction():
    says(9, "gradient is 2", "gives 0.2", "0.004 when it should be 4", "is 0.1,", "is 0.001", "2 and 4")
    first, terms = run(9), step_terms(run(9), recipe(step("adam", 9).settings))
    assert (first.grads[0, 0], first.m[0, 0], first.v[0, 0]) == pytest.approx((2, 0.2, 0.004))
    assert (terms.c1[0], terms.c2[0], terms.m_hat[0, 0], terms.root_v_hat[0, 0]) == pytest.approx(
        (0.1, 0.001, 2, 2)
    )


def test_a_large_epsilon_stops_adam_on_the_plateau():
    says(11, "1e−8, or 0.00000001", "divides 0.0001 by about 0.01", "about 1% of the learning rate")
    assert recipe(step("adam", 11).settings).epsilon == 0.00000001
    assert np.abs(run(11).grads[0]) == pytest.approx(0.0001, rel=0.2)
    assert np.abs(run(11).moves[0]) == pytest.approx(0.1, rel=0.001)
    slow = run(11, epsilon=0.01)
    assert np.abs(slow.moves[0]) == pytest.approx(0.001, rel=0.2)
    assert np.abs(slow.weights[-1] - slow.weights[0]).max() < 0.25


def test_the_experiments_follow_the_steps_that_prepare_them():
    found = {number: step("adam", number).experiment.id for number in (3, 8, 10)}
    assert found == {3: "too-large-a-step", 8: "first-step", 10: "no-bias-correction"}
