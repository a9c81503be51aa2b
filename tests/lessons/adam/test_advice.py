"""Each piece of advice on the Adam pages is followed as it is worded, and must do what it promises.

An experiment's goal has its own test, and so has a slider's note.
"""

import re
from dataclasses import replace

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from looplab.engine import InputError
from looplab.lessons.adam.controls import optimizer as o
from looplab.lessons.adam.controls import surface as s
from looplab.lessons.adam.experiments import late_spike
from looplab.lessons.adam.lesson import LESSON
from looplab.lessons.adam.model.descent import descend
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.views.compare import RATES
from looplab.lessons.kit.classroom.lectures import plan
from looplab.lessons.kit.declare.optimizer_controls import MOMENTUM, OPTIMIZER_NAMES, WEIGHT_DECAY
from looplab.lessons.kit.declare.schedule_controls import WARM_UP
from looplab.lessons.kit.declare.settings import Settings
from tests.advice import follow
from tests.guides import OpenStep, step
from tests.lessons.adam.by_hand import draw, link
from tests.scenes import number

CONTROLS = {
    "the learning rate": o.LR,
    "β₂": o.BETA2,
    "ε": o.EPSILON,
    "the weight decay": WEIGHT_DECAY,
    "the factor that rescales the gradient": o.RESCALE,
    "the gradient noise": s.NOISE,
    "the batch size": s.BATCH_SIZE,
    "the float type": s.PRECISION,
}


def run(settings):
    land = s.landscape(settings)
    return descend(land, o.recipe(settings).make(land.steps))


def arrival(settings):
    return run(settings).arrival(s.landscape(settings).goal)


def followed(view, settings):
    """The setting that the view's warning first names, and the settings with that change. Or None twice."""
    warning = draw(view, settings).warning
    found = re.search(r"To prevent this, \w+ (.*?) to ", warning)
    return (found[1], follow(warning, found[1], CONTROLS[found[1]], settings)) if found else (None, None)


TROUBLE = [
    ("β₂", {"beta2": 0}),
    ("the weight decay", {"loss": "(x-3)^2", "start_x": 2.9, "weight_decay": 5}),
    ("the weight decay", {"loss": "x^2", "weight_decay": 5, "decay": "decoupled", "lr": 0.5, "steps": 30}),
    ("the gradient noise", {"loss": "x^2", "start_x": 0.01, "noise": 50, "optimizer": "sgd", "lr": 0.1}),
    ("the batch size", {"surface": "regression", "optimizer": "momentum", "lr": 0.5, "batch_size": 1}),
    ("the learning rate", {"loss": "x^2", "optimizer": "rmsprop", "lr": 10}),
    ("the learning rate", {"optimizer": "sgd", "lr": 10}),
    ("the learning rate", {"optimizer": "sgd", "lr": 0.05}),
    ("the learning rate", {"surface": "regression", "optimizer": "momentum", "lr": 5}),
    ("the learning rate", {"loss": "x^2 - log(x)", "start_x": 2, "optimizer": "sgd", "lr": 1}),
    ("the float type", {"surface": "saddle", "precision": "float16"}),
    ("the float type", {"precision": "float16", "rescale_grad": 1e4}),
    ("ε", {"start_x": 0, "epsilon": 0}),
    ("the factor that rescales the gradient", {"optimizer": "sgd", "lr": 0.01, "rescale_grad": 1e6}),
]


@pytest.mark.parametrize("view", ["path", "inside", "schedule", "clipping"])
@pytest.mark.parametrize(("name", "query"), TROUBLE)
def test_a_warning_names_a_change_that_works(view, name, query):
    named, changed = followed(view, link(**query))
    assert named == name
    after = run(changed)
    assert not after.fault
    assert after.loss[-1] < after.loss[0]
    assert not draw("path", changed).warning


@hypothesis.settings(max_examples=40, suppress_health_check=list(hypothesis.HealthCheck))
@hypothesis.given(
    ground=st.sampled_from([{"surface": name} for name in s.SURFACE.options] + [{"loss": "x^4 + sqrt(y)"}]),
    optimizer=st.sampled_from(list(OPTIMIZER_NAMES)),
    lr=st.sampled_from([2e-6, 0.15, 10]),
    beta2=st.sampled_from([0, 0.999]),
    epsilon=st.sampled_from([0, 1e-8]),
    precision=st.sampled_from(["float16", "float64"]),
    rescale_grad=st.sampled_from([1, 1e6]),
    weight_decay=st.sampled_from([0, 10]),
    noise=st.sampled_from([0, 100]),
)
def test_any_advice_works_however_much_else_is_wrong(ground, **query):
    _, changed = followed("path", link(steps=40, **ground, **query))
    hypothesis.assume(changed)
    assert not draw("path", changed).warning


@pytest.mark.parametrize(
    ("view", "query"),
    [
        ("gradients", {"gradients": "0, 1", "epsilon": 0}),
        ("gradients", {"gradients": "1e5", "precision": "float16"}),
        ("first-step", {"g1": 0, "epsilon": 0}),
        ("l2-is-not-adamw", {"epsilon": 0, "weight_decay": 0.01}),
        ("fp16-nan", LESSON.experiment("fp16-nan").start.given),
    ],
)
def test_advice_on_written_gradients_works(view, query):
    _, changed = followed(view, link(**query))
    assert not draw(view, changed).warning


@pytest.mark.parametrize(
    ("view", "query"),
    [
        ("path", {"pin1": "beta2:0"}),
        ("compare", {"baselines": "sgd", "sgd_lr": 10}),
    ],
)
def test_no_advice_is_given_for_a_run_that_the_controls_do_not_change(view, query):
    assert re.search("went up|stopped", draw(view, **query).warning)
    assert followed(view, link(**query)) == (None, None)


def test_the_advised_rate_is_below_the_limit_that_the_warning_names():
    warning = draw("path", surface="rosenbrock", optimizer="sgd", lr=0.1).warning
    limit, advised = re.search(r"was above (\S+), .* the learning rate to (\S+)\.$", warning).groups()
    assert number(advised) < number(limit)


def test_another_start_helps():
    assert draw("path", loss="sqrt(abs(x))", start_x=0).warning.endswith("Try another start.")
    assert "stopped" not in draw("path", loss="sqrt(abs(x))", start_x=0.7).warning
    with pytest.raises(InputError, match="Choose another start"):
        draw("path", loss="x - log(x)", start_x=-1)
    assert not draw("path", loss="x - log(x)", start_x=2).warning


def with_caption(surface, words, control, index=0):
    """The surface's settings with the number that follows `words` in its caption."""
    settings = link(surface=surface)
    value = re.findall(rf"{words} (\d[\d.]*\d)", draw("path", settings).caption)[index]
    return settings.but({control: number(value)})


def test_each_surface_does_what_its_caption_says():
    assert arrival(link())
    assert not arrival(link(angle=45))
    further = run(with_caption("rosenbrock", "With β₂ =", o.BETA2)).weights[-1, 0]
    assert further > run(link(surface="rosenbrock")).weights[-1, 0] + 0.3
    assert np.hypot(*run(link(surface="saddle")).weights.T).min() > 1.5
    assert np.hypot(*run(with_caption("saddle", "With ε =", o.EPSILON)).weights.T).min() < 0.1
    assert arrival(link(surface="plateau"))
    assert run(with_caption("plateau", "With ε =", o.EPSILON)).loss[-1] > 0.99
    assert not arrival(with_caption("minima", "With a learning rate of", o.LR))
    assert arrival(with_caption("minima", "With", o.LR))
    assert "Clipping the gradient prevents this" in draw("path", surface="cliff").caption
    assert not arrival(link(surface="cliff"))
    assert all(arrival(link(surface="cliff", clip=kind)) for kind in ("norm", "element"))
    common, rare = np.abs(run(link(surface="regression")).weights[-1] - 1.5)
    assert rare > 5 * common


def tried(number, name, control):
    opened = step("adam", number)
    return opened.settings, follow(opened.text, name, control, opened.settings)


def test_the_guides_suggestions():
    before, after = tried(1, "the learning rate", o.LR)
    assert arrival(after) < arrival(before)
    _, after = tried(5, "$\\beta$", MOMENTUM)
    assert run(after).weights == pytest.approx(run(step("adam", 4).settings).weights)
    _, after = tried(6, "the rate", o.LR)
    assert (np.abs(run(after).moves[-20:, 1]) > 0.1).all()
    assert np.abs(run(after).weights[-20:]).max() < 1
    before, after = tried(7, "it", o.BETA1)
    assert run(after).weights[:, 0].max() > 2 > 10 * run(before).weights[:, 0].max()
    before, after = tried(11, "$\\varepsilon$", o.EPSILON)
    assert np.abs(run(after).moves[0]).max() < 0.02 * np.abs(run(before).moves[0]).max()


@pytest.mark.parametrize("opened", [step("adam", 12), OpenStep(plan("optimizers").steps[2])])
def test_a_larger_batch_leaves_less_noise(opened):
    def noise(settings):
        slopes = replace(s.landscape(settings), steps=4000).slopes()
        return np.std([slopes(1.0, 1.0, t)[0] for t in range(4000)])

    before = opened.settings
    after = follow(opened.text, "the batch size", s.BATCH_SIZE, before)
    assert after[s.BATCH_SIZE] == 16 * before[s.BATCH_SIZE]
    assert noise(after) == pytest.approx(noise(before) / 4, rel=0.1)
    assert run(after).weights[60:, 0].std() < run(before).weights[60:, 0].std() / 2


def test_raising_a_rivals_rate_makes_its_loss_grow():
    assert "Raise it to see what a rate that is too high does" in RATES["sgd"].help
    assert "raise SGD's learning rate until its loss grows" in plan("optimizers").steps[0].text
    assert "SGD went up" in draw("compare", sgd_lr=1.5 * link()[RATES["sgd"]]).warning


def test_the_three_cures_of_a_late_spike():
    found = LESSON.experiment("late-spike")
    assert "AMSGrad and a larger ε can reach the goal" in found.further
    assert found.goal.met(found.start.but({o.AMSGRAD: True}))
    assert found.goal.met(found.start.but({o.EPSILON: 0.03}))
    assert "A schedule that lowers the learning rate helps" in found.further_answer
    adam = Recipe(found.start[o.LR], beta2=found.start[o.BETA2])
    lowered = replace(adam, schedule="cosine", max_updates=1500, final=0.0)
    fixed, scheduled = (
        descend(late_spike.LAND, each.make(1500)).loss[400:].max() for each in (adam, lowered)
    )
    assert scheduled < fixed / 2


def test_long_first_steps_come_back_on_resuming_and_a_warm_up_shortens_them():
    def longest(settings):
        return np.abs(run(settings).moves).max()

    found = LESSON.experiment("no-bias-correction")
    assert f"Try “{o.BEGIN.label}”" in found.further_answer
    assert longest(Settings().but({o.BEGIN: 10_000})) > 4 * longest(Settings())
    assert "A warm-up can help" in found.happened
    assert longest(link(bias_correction=False).but({WARM_UP: 100})) < longest(link(bias_correction=False)) / 2
