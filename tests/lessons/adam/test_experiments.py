import itertools
import re

import pytest

from looplab.lessons.adam.lesson import LESSON
from looplab.lessons.kit.declare.settings import Settings, from_link
from tests.pages import check_scene

approx = pytest.approx
EXPERIMENTS = {experiment.id: experiment for experiment in LESSON.experiments}
# The short ones follow by hand from the rule; tests/parity/test_adam.py holds the long ones to PyTorch.
ANSWERS = {
    "too-large-a-step": (
        "steepest",
        {"limit": approx(0.1), "overshoot": approx(0.05), "for_x": approx(1), "factor": approx(1.1)},
    ),
    # The limit is 2(1 + β₁) / ((1 − β₁) · 20). Rounding decides the spike's exact step and height.
    "late-spike": ("spike", {"limit": approx(1.9), "peak": approx(0.01, abs=0.0099)}),
    "first-step": ("same", {"small": approx(0.1), "large": approx(0.1)}),
    "momentum-smooths": (
        "trade",
        {
            "usual_spread": approx(0.23, abs=0.005),
            "spread": approx(0.07, abs=0.005),
            "usual_wrong": 6,
            "wrong": 68,
        },
    ),
    "long-memory": (
        "thousands",
        {"recovery": approx(5800, abs=50), "shorter": approx(810, abs=5), "shortest": approx(190, abs=5)},
    ),
    "rare-feature": ("root", {"sgd": approx(0.01), "adam": approx(0.09, abs=0.005)}),
    "no-bias-correction": (
        "long",
        {"first": approx(3.16, abs=0.005), "peak": approx(6.57, abs=0.005), "at": 12},
    ),
    "fp16-nan": ("broken", {"raised": approx(0.99, abs=0.001), "too_long": approx(10, abs=0.5)}),
    "two-epsilons": (
        "none",
        {
            "PyTorch": approx(0.990, abs=5e-4),
            "DJL": approx(0.760, abs=5e-4),
            "Keras": approx(0.240, abs=5e-4),
        },
    ),
    "l2-is-not-adamw": ("far", {"coupled": approx(0.224, abs=5e-4), "decoupled": approx(0.990, abs=5e-4)}),
    "wrong-way": ("worst", {"adam": 1, "amsgrad": approx(-0.99, abs=0.005)}),
}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_finds_its_answer(name):
    experiment, (key, numbers) = EXPERIMENTS[name], ANSWERS[name]
    assert experiment.answer.key == key
    assert {fact: experiment.numbers[fact] for fact in numbers} == numbers


@pytest.mark.parametrize(
    ("name", "trick"),
    [
        ("too-large-a-step", {"lr": 0.09}),
        ("too-large-a-step", {"momentum": 0.99}),
        ("late-spike", {"lr": 1e-6}),
        ("late-spike", {"epsilon": 1e-3}),
        ("late-spike", {"beta2": 0.9999}),
        ("first-step", {"g1": 1e-9}),
        ("momentum-smooths", {"beta1": 0.9}),
        ("momentum-smooths", {"beta1": 0.9999}),
        ("long-memory", {"beta2": 0.5}),
        ("long-memory", {"clip": "norm"}),
        ("rare-feature", {"lr": 1e-6}),
        ("rare-feature", {"beta2": 0}),
        ("no-bias-correction", {"bias_correction": True}),
        ("no-bias-correction", {"beta1": 0, "beta2": 0}),
        ("no-bias-correction", {"warm_up": 300}),
        ("fp16-nan", {"precision": "float32"}),
        ("fp16-nan", {"epsilon": 1e-3}),
        ("fp16-nan", {"epsilon": 1e-6}),
        ("fp16-nan", {"rescale_grad": 1000}),
        ("two-epsilons", {"g1": 1}),
        ("two-epsilons", {"epsilon": 1e-8}),
        ("two-epsilons", {"epsilon": 0}),
        ("l2-is-not-adamw", {"weight_decay": 0}),
        ("l2-is-not-adamw", {"lr": 1e-6}),
        ("wrong-way", {"beta1": 0.9}),
        ("wrong-way", {"lr": 10}),
    ],
)
def test_a_goal_is_not_met_by_a_shortcut(name, trick):
    experiment = EXPERIMENTS[name]
    given = from_link({key: str(value) for key, value in trick.items()}, LESSON.controls)[0].given
    assert len(given) == len(trick)
    assert not experiment.goal.met(Settings({**experiment.start.given, **given}))


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_draws_at_every_extreme_of_its_controls(name):
    experiment = EXPERIMENTS[name]
    view = LESSON.view(experiment.view)

    def extremes(control):
        if hasattr(control, "least"):
            return [0.0 if control.zero else control.least, control.most]
        return getattr(control, "options", [False, True])

    verdicts = []
    for values in itertools.product(*map(extremes, view.controls)):
        settings = experiment.start.but(dict(zip(view.controls, values, strict=True)))
        assert check_scene(view.draw(settings)) < 95_000
        verdicts.append(experiment.goal.met(settings))
    assert not all(verdicts)  # a goal that every extreme meets would ask nothing of a student


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_has_a_picture_of_its_set_up(name):
    experiment = EXPERIMENTS[name]
    assert check_scene(experiment.picture(experiment.start)) < 20_000


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_keeps_its_own_optimizer(name):
    experiment = EXPERIMENTS[name]
    view, rate = LESSON.view(experiment.view), {"lr": 0.1}
    usual, other = (Settings(rate | experiment.start.given | more) for more in ({}, {"optimizer": "sgd"}))
    assert view.draw(other).summary == view.draw(usual).summary
    assert [each.applies(other) for each in view.controls] == [each.applies(usual) for each in view.controls]


@pytest.mark.parametrize(
    ("name", "hints"),
    [
        ("no-bias-correction", "too long|keep every step below|protect"),
        ("fp16-nan", "finite|NaN|division by zero|too small"),
        ("late-spike", "jump|rise|spike|prevent"),
    ],
)
def test_what_a_handout_prints_around_the_options_does_not_give_the_answer(name, hints):
    each = LESSON.experiment(name)
    assert not re.search(hints, " ".join([each.title, each.symptom, each.goal.text, each.further]))
