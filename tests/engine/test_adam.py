import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from looplab.engine import InputError, schedules
from looplab.engine.optimizers.adam import Adam
from looplab.engine.optimizers.baselines import SGD, AdaGrad, RMSProp
from looplab.lessons.kit.model.optimizer_names import optimizer_named
from tests.adam_cases import BASELINES, follow

CASES = json.loads((Path(__file__).parents[1] / "reference/adam.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["source"])
def test_follows_the_frameworks(case):
    start = np.array(case["start"], case["source"].split()[-1])
    path = follow(Adam(**case["settings"]), start, case["grads"])
    np.testing.assert_allclose(path, case["after_each_step"], rtol=0, atol=case["tolerance"])


def test_follows_djls_own_test():
    adam, weights = Adam(0.1), np.array([1.0] * 10 + [0.0])
    inputs, state = np.array([2.0] * 10 + [1.0]), adam.init(weights)
    for expected in [(0.9, -0.1), (0.80061, -0.19939)]:
        weights, state = adam.step(weights, (weights @ inputs - 4) * inputs, state)
        assert weights[-2:] == pytest.approx(expected, abs=1e-5)


@given(st.integers(0, 999), st.sampled_from(["hat", "paper"]), st.booleans(), st.booleans())
def test_many_settings_at_once_equal_separate_runs(seed, mode, decoupled, amsgrad):
    rng = np.random.default_rng(seed)
    names = ["learning_rate", "beta1", "beta2", "epsilon", "weight_decay", "rescale_grad"]
    settings = {name: rng.uniform(0.01, 0.99, (3, 1)) for name in [*names, "clip_grad", "clip_norm"]}
    settings["begin_num_update"] = rng.integers(0, 9, (3, 1))
    shared = {"epsilon_mode": mode, "decoupled": decoupled, "amsgrad": amsgrad}
    start, grads = rng.normal(size=(3, 2)), rng.normal(size=(5, 3, 2))
    together = follow(Adam(**settings, **shared), start, grads)
    for k in range(3):
        alone = Adam(**{name: value[k, 0] for name, value in settings.items()}, **shared)
        np.testing.assert_allclose(together[:, k], follow(alone, start[k], grads[:, k]), atol=1e-13)


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize(
    "optimizer",
    [
        Adam(np.array([0.1, 0.2]), beta1=[0.5, 0.9], weight_decay=[0.1, 0], clip_grad=[1, 2], clip_norm=1),
        Adam(schedules.fixed(0.1), epsilon_mode="paper", weight_decay=0.1, decoupled=True, amsgrad=True),
        RMSProp([0.1, 0.2]),
        AdaGrad(0.1),
        SGD(0.1, momentum=[0.5, 0.9], nesterov=True),
    ],
)
def test_keeps_the_float_type_and_changes_no_input(optimizer, kind):
    weights, grad = np.ones(2, kind), np.array([3.0, -4.0])
    state = optimizer.init(weights)
    for array in (weights, grad, *state[1:]):
        array.flags.writeable = False
    moved, state = optimizer.step(weights, grad, state)
    assert {array.dtype for array in (moved, *state[1:])} == {np.dtype(kind)}


def test_a_schedule_is_first_asked_for_one_past_the_beginning():
    asked = []
    follow(Adam(lambda t: asked.append(t) or 0.1, begin_num_update=7), [0.0], [[1.0]] * 2)
    assert asked == [8, 9]


def test_a_schedule_may_give_a_rate_per_parameter():
    path = follow(Adam(lambda t: np.array([0.1, 0.5]) * t, epsilon=0), [0, 0], [[1, 1]] * 2)
    np.testing.assert_allclose(path[-1], [-0.3, -1.5])


def test_clipping_by_element_turns_the_gradient_and_by_norm_does_not():
    weights, grad = np.zeros(2), np.array([3.0, -40.0])
    assert Adam(clip_grad=1).prepare(weights, grad).tolist() == [1, -1]
    assert Adam(clip_norm=1).prepare(weights, grad) == pytest.approx(grad / 1609**0.5)
    assert Adam(clip_norm=50).prepare(weights, grad) == pytest.approx(grad)
    assert Adam(clip_norm=1).prepare(weights, grad * 1e200) == pytest.approx(grad / 1609**0.5)


def test_a_single_number_is_a_weight():
    adam = Adam(0.1, clip_norm=1, amsgrad=True)
    assert follow(adam, 1.0, [-5.0, -5.0]) == pytest.approx([1.1, 1.2])


@pytest.mark.parametrize("mode", ["paper", "hat"])  # ε / √c₂ would fit in float16, but it is ε that is added
def test_float16_loses_epsilon_and_breaks_without_a_warning(mode):
    start, grads = np.ones(2, np.float16), [[0, 1e-3]]
    np.testing.assert_array_equal(follow(Adam(epsilon_mode=mode), start, grads), [[np.nan, -np.inf]])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("learning_rate", -1),
        ("learning_rate", "fast"),
        ("learning_rate", []),
        ("learning_rate", [0.1, 0.2, 0.3]),
        ("learning_rate", lambda t: np.nan),
        ("learning_rate", lambda t: np.ones(3)),
        ("beta1", 1),
        ("beta1", np.full((4, 1), 0.5)),
        ("beta2", [0.5, np.nan]),
        ("epsilon", -1e-8),
        ("epsilon_mode", "torch"),
        ("weight_decay", -0.1),
        ("decoupled", "false"),
        ("clip_grad", 0),
        ("clip_norm", -1),
        ("rescale_grad", np.inf),
        ("begin_num_update", 1.5),
        ("begin_num_update", -1),
        ("bias_correction", None),
        ("amsgrad", 1),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(InputError, match=name):
        follow(Adam(**{name: value}), [0.0, 0.0], [[1.0, 1.0]])

    adam = Adam()
    weights, state = adam.step([0.0, 0.0], [1.0, 1.0], adam.init([0.0, 0.0]))

    def assign_and_step():
        setattr(adam, name, value)
        adam.step(weights, [1.0, 1.0], state)

    with pytest.raises(InputError, match=name):
        assign_and_step()


def test_a_refused_value_leaves_the_old_one():
    adam = Adam(beta1=0.5)
    with pytest.raises(InputError, match="beta1"):
        adam.beta1 = 1
    assert adam.beta1 == 0.5


@pytest.mark.parametrize(
    "change",
    [
        {"learning_rate": 0.3},
        {"beta1": 0.5},
        {"beta2": [0.5, 0.7]},
        {"epsilon": 0.5},
        {"epsilon_mode": "paper"},
        {"weight_decay": 0.5},
        {"weight_decay": 0.5, "decoupled": True},
        {"clip_grad": 0.05},
        {"clip_norm": 0.05},
        {"rescale_grad": 3},
        {"bias_correction": False},
        {"amsgrad": True},
    ],
    ids="+".join,
)
def test_a_setting_assigned_after_a_step_takes_full_effect(change):
    settings, grad = {"learning_rate": 0.1, "epsilon": 0.01}, [0.01, -2.0]
    adam = Adam(**settings)
    weights, state = adam.step([1.0, 2.0], [3.0, 1.0], adam.init([1.0, 2.0]))
    unchanged = adam.step(weights, grad, state)[0].tolist()
    for name, value in change.items():
        setattr(adam, name, value)
    fresh = Adam(**settings | change).step(weights, grad, state)[0].tolist()
    assert adam.step(weights, grad, state)[0].tolist() == fresh != unchanged


@pytest.mark.parametrize(("mode", "epsilon"), [("paper", 0.3), ("hat", 0.5)])
def test_a_first_step_is_the_one_worked_by_hand(mode, epsilon):
    adam = Adam(0.1, beta1=0.75, beta2=0.64, epsilon=0.3, epsilon_mode=mode)
    weight, state = adam.step(0.0, -2.0, adam.init(0.0))
    assert state == pytest.approx((1, -0.5, 1.44, 1.44))
    assert adam.corrections(1) == pytest.approx((0.25, 0.36))
    assert weight == pytest.approx(0.2 / (2 + epsilon))  # m̂ = −2 and √v̂ = 2


@pytest.mark.parametrize(
    ("name", "weights", "grad", "state"),
    [
        ("grad", [0, 0], [1], Adam().init([0, 0])),
        ("weights", ["a"], [1], Adam().init([0])),
        ("state", [0], [1], None),
        ("state", [0], [1], SGD(0.1).init([0])),
        ("state", [0], [1], Adam().init([0, 0])),
    ],
)
def test_a_bad_step_is_named(name, weights, grad, state):
    with pytest.raises(InputError, match=name):
        Adam().step(weights, grad, state)


@pytest.mark.parametrize(
    ("kind", "moves"),  # worked by hand for gradients 3 and 4, rate 1, β = 0.5
    [
        ("sgd", [3, 4]),
        ("momentum", [3, 5.5]),
        ("nesterov", [4.5, 6.75]),
        ("adagrad", [1, 0.8]),
        ("rmsprop", [3 / 4.5**0.5, 4 / 10.25**0.5]),
    ],
)
def test_baselines(kind, moves):
    assert follow(optimizer_named(kind, 1, momentum=0.5, rho=0.5), 0.0, [3, 4]) == pytest.approx(
        -np.cumsum(moves)
    )


@pytest.mark.parametrize("kind", BASELINES)
@pytest.mark.parametrize(
    ("shared", "seen"),  # what the rule should see of the gradient (3, −4) at the weights (1, 2)
    [
        ({"clip_grad": 3.5}, [3, -3.5]),
        ({"clip_norm": 1}, [0.6, -0.8]),
        ({"weight_decay": 0.5}, [3.5, -3]),
        ({"rescale_grad": 2}, [6, -8]),
    ],
)
def test_each_baseline_clips_and_decays(kind, shared, seen):
    plain = follow(optimizer_named(kind, 0.1, epsilon=1), [1.0, 2.0], [seen])
    assert follow(optimizer_named(kind, 0.1, epsilon=1, **shared), [1.0, 2.0], [[3, -4]]) == pytest.approx(
        plain
    )


@pytest.mark.parametrize("kind", BASELINES)
def test_each_baseline_follows_a_schedule_with_decoupled_decay(kind):
    optimizer = optimizer_named(kind, lambda t: t / 10, weight_decay=1, decoupled=True, begin_num_update=1)
    assert follow(optimizer, 1.0, [0, 0]) == pytest.approx([0.8, 0.8 * 0.7])


@pytest.mark.parametrize("mode", ["paper", "hat"])
def test_float32_takes_a_step_as_long_as_v_fits(mode):
    # v is 1e37, but v / c₂ would be 1e40, which is past the largest float32.
    path = follow(Adam(0.1, epsilon_mode=mode), np.ones(1, np.float32), [[1e20]])
    assert path[0] == pytest.approx([0.9])
