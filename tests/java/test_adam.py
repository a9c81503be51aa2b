"""The Adam lesson's optimizers and typed losses, on DJL's two engines that can train."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.testing import assert_allclose

from looplab.lessons.adam.model.descent import descend
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.snippets.java import djl
from looplab.lessons.kit.declare import schedule_controls as schedule
from looplab.lessons.kit.declare.controls import Number, Whole
from looplab.lessons.kit.model.optimizer_names import OWN_SETTINGS
from tests.adam_cases import TYPED_LOSSES, varied
from tests.java.programs import Program, each, running

ONLY_MXNET = ("nesterov", "adagrad", "rmsprop")
# The zeros give a gradient to a weight that the loss leaves out.
AUTOGRAD = """try (var collector = manager.getEngine().newGradientCollector()) {
    collector.backward(loss.apply(w[0], w[1]).add(w[0].add(w[1]).mul(w[0].zerosLike())));
}"""


class Run(NamedTuple):
    engine: str
    land: Landscape
    recipe: Recipe

    def __str__(self):
        return f"{self.engine}-{self.recipe.optimizer}-{self.land.name}-{self.land.seed}"

    def page(self, **changes):
        return descend(self.land, replace(self.recipe, **changes).make(self.land.steps))

    @property
    def notes(self):
        return " ".join(djl(self.land, self.recipe).notes)


def program_of(run):
    """DJL differentiates a typed loss itself. On a built-in surface it is handed the page's gradients."""
    given = ", ".join(f"{{{x}f, {y}f}}" for x, y in run.page().grads)
    gradient = "w[i].getGradient()" if run.land.typed else "manager.create(new float[] {given[step][i]})"
    after = f"""float[][] given = {{{given}}};
var manager = ai.djl.ndarray.NDManager.newBaseManager("{run.engine}");
ai.djl.ndarray.NDArray[] w = {{{", ".join(f"manager.create(new float[] {{{x}f}})" for x in run.land.start)}}};
for (var weight : w) weight.setRequiresGradient(true);
for (int step = 0; step < given.length; step++) {{
    {AUTOGRAD if run.land.typed else ""}
    for (int i = 0; i < 2; i++) optimizer.update(i == 0 ? "w1" : w2.getId(), w[i], {gradient});
    Runner.keep("weights", new float[] {{w[0].getFloat(0), w[1].getFloat(0)}});
}}
manager.close();"""
    before = """var w2 = ai.djl.nn.Parameter.builder()
        .setName("w2").setType(ai.djl.nn.Parameter.Type.WEIGHT).build();"""
    return Program("DJL", djl(run.land, run.recipe).code, before, after)


def within_djl(engine, optimizer, seed):
    """Varied settings, less those that a note says DJL can't follow."""
    land, recipe = varied(seed)
    if seed >= 7:
        land = replace(land, name="typed", formula=TYPED_LOSSES[seed % 7], noise=0)
    # The rate is one at which no run diverges, since that would magnify the last digit.
    gentle = land.typed or land.name == "plateau"
    slower = 1 if optimizer in ("adam", "adagrad", "rmsprop") else 5 if gentle else 200
    recipe = replace(recipe, optimizer=optimizer, momentum=0.6, rho=0.8, lr=recipe.lr / slower)
    recipe = replace(recipe, epsilon_mode="hat", bias_correction=True, amsgrad=False)
    if optimizer in ("adagrad", "nesterov"):
        recipe = replace(recipe, weight_decay=0.0)
    if optimizer in ("adagrad", "rmsprop"):
        recipe = replace(recipe, epsilon=1e-12)
    if recipe.clip == "norm" or engine == "PyTorch" or (recipe.weight_decay and recipe.has("epsilon")):
        recipe = replace(recipe, clip="off")
    if optimizer != "adam":
        recipe = replace(recipe, decay="coupled")
    if recipe.has("momentum"):
        recipe = replace(recipe, schedule="fixed", warm_up=0)
    return Run(engine, land, recipe)


RUNS = [
    within_djl(engine, optimizer, seed)
    for engine in ("PyTorch", "MXNet")
    for optimizer in OWN_SETTINGS
    if engine == "MXNet" or optimizer not in ONLY_MXNET
    for seed in range(24 if optimizer == "adam" else 14)
]


@each(program_of, RUNS)
def test_every_step_is_the_pages(case, kept):
    used = list(case.land.axes)
    theirs = np.array(kept["weights"])[:, used]
    assert_allclose(theirs, case.page().weights[1:, used], rtol=0, atol=2e-5, equal_nan=False)
    assert np.ptp(theirs, axis=0).max() > 10 * 2e-5  # or standing still would pass


def test_the_runs_cover_every_schedule_for_the_optimizers_without_momentum():
    tried = {(run.recipe.optimizer, run.recipe.schedule) for run in RUNS}
    assert tried >= set(product(("sgd", "adagrad", "rmsprop", "adam"), schedule.SCHEDULE.options))


SCHEDULE_OF = {
    "factor": "factor",
    "drop": "multi_factor",
    "drop_every": "multi_factor",
    "power": "polynomial",
    "peak": "cyclical",
    "steps_up": "cyclical",
    "steps_down": "cyclical",
    "gamma": "cyclical",
}
ENDS = [
    {"schedule": kind, control.key: value}
    for control in (*schedule.SHAPE, schedule.WARM_UP, *schedule.WARM_UP_SHAPE)
    if isinstance(control, Number | Whole)
    for kind in (
        [SCHEDULE_OF[control.key]]
        if control.key in SCHEDULE_OF
        else ["linear", "cosine", "polynomial", "factor"]
    )
    for value in (control.least, control.most)
]


def at_an_end(changes):
    recipe = Recipe(cycle="exp_range", max_updates=4, warm_up=2).like("djl")
    return Run("PyTorch", Landscape(steps=8), replace(recipe, **changes))


@each(lambda changes: program_of(at_an_end(changes)), ENDS)
def test_djls_trackers_take_both_ends_of_every_slider(case, kept):
    assert_allclose(
        kept["weights"], at_an_end(case).page().weights[1:], rtol=1e-5, atol=2e-5, equal_nan=False
    )


@each(program_of, [Run("PyTorch", Landscape(steps=1), Recipe(optimizer=name)) for name in ONLY_MXNET])
def test_the_pytorch_engine_lacks_three_optimizers(case, thrown):
    assert "UnsupportedOperationException" in thrown
    assert "MXNet engine" in case.notes


SLOPE = Landscape("typed", formula="3x - 40y", start_x=1.0, start_y=1.0, steps=1)


@each(program_of, [Run("PyTorch", SLOPE, Recipe(1.0, optimizer="sgd", clip="element"))])
def test_the_pytorch_engine_clips_only_from_above(case, kept):
    assert_allclose(1 - np.array(kept["weights"][0]), [1, -40])
    assert "only from above" in case.notes


# With so large an ε, Adam's first step shows the size of the gradient g: it is g / (|g| + 1).
SHOWS_THE_GRADIENT = Recipe(1.0, beta1=0.0, beta2=0.0, epsilon=1.0, epsilon_mode="hat", weight_decay=0.5)


@each(program_of, [Run("MXNet", SLOPE, replace(SHOWS_THE_GRADIENT, clip="element"))])
def test_the_mxnet_engine_clips_after_adding_the_decay(case, kept):
    assert_allclose(-case.page().moves[0], [1.5 / 2.5, -0.5 / 1.5])
    assert_allclose(1 - np.array(kept["weights"][0]), [1 / 2, -1 / 2], atol=1e-6)
    assert "after adding the weight decay" in case.notes


@each(
    program_of,
    [Run("MXNet", SLOPE, replace(SHOWS_THE_GRADIENT, optimizer="rmsprop", rho=0.0, clip="element"))],
)
def test_rmsprop_too_clips_after_adding_the_decay(case, kept):
    assert_allclose(1 - np.array(kept["weights"][0]), np.array([1, -1]) / np.sqrt(1 + 1), atol=1e-6)


@each(
    program_of,
    [
        Run("MXNet", SLOPE, Recipe(1.0, optimizer=name, rho=0.0, epsilon=4.0))
        for name in ("adagrad", "rmsprop")
    ],
)
def test_epsilon_goes_under_the_root(case, kept):
    assert_allclose(1 - np.array(kept["weights"][0]), [3 / np.hypot(3, 4), -40 / np.hypot(40, 4)], atol=1e-6)
    assert "√(v + ε)" in case.notes


def with_decay_after_all(run):
    program = program_of(run)
    return replace(
        program, code=program.code.replace("Adagrad.builder()", "Adagrad.builder().optWeightDecays(0.5f)")
    )


@each(with_decay_after_all, [Run("MXNet", SLOPE, Recipe(optimizer="adagrad", weight_decay=0.5))])
def test_adagrad_throws_if_it_has_weight_decay(case, thrown):
    assert "Operator not implemented" in thrown
    assert "optWeightDecays" not in djl(case.land, case.recipe).code
    assert "so this code has none" in case.notes


DECAYING = Recipe(0.1, optimizer="nesterov", momentum=0.5, weight_decay=1.0)


@each(program_of, [Run("MXNet", replace(SLOPE, steps=2), DECAYING)])
def test_nesterov_remembers_the_decay_of_the_new_weights(case, kept):
    first = 1 - 0.1 * 1.5 * (3 + 1)
    m = 3 + first  # the page has 3 + 1
    second = first - 0.1 * (1.5 * (3 + first) + 0.5**2 * m)
    assert_allclose(np.array(kept["weights"])[:, 0], [first, second], atol=1e-6)
    assert "after the step" in case.notes


def with_garbage_collected(plain):
    """The slope of 3x − 40y along x, with the garbage collected between the two passes.

    When the memory is freed is up to another thread, so a plain number is tried until it goes wrong.
    """
    after = f"""var manager = NDManager.newBaseManager("PyTorch");
for (int n = 0; n < {500 if plain else 10}; n++) {{
    NDArray x = manager.create(new float[] {{1}}), y = manager.create(new float[] {{1}});
    x.setRequiresGradient(true);
    try (var collector = manager.getEngine().newGradientCollector()) {{
        var value = {"x.mul(3.0)" if plain else "loss.apply(x, y)"};
        System.gc();
        Thread.sleep(20); // another thread frees the memory
        collector.backward(value);
    }}
    Runner.keep("slopes", x.getGradient().getFloat(0));
    if (x.getGradient().getFloat(0) != 3) break;
}}
manager.close();"""
    return Program("DJL", djl(SLOPE, Recipe()).code, after=after)


@running(with_garbage_collected(plain=True))
def test_the_pytorch_engine_loses_a_plain_number(kept):
    assert kept["slopes"][-1] != 3


@running(with_garbage_collected(plain=False))
def test_the_snippets_numbers_outlive_a_garbage_collection(kept):
    assert kept["slopes"] == [3] * 10


HALVING = Recipe(0.1, momentum=0.5, schedule="factor", factor=0.5)


@each(
    program_of,
    [
        Run(engine, replace(SLOPE, steps=2), replace(HALVING, optimizer="momentum"))
        for engine in ("PyTorch", "MXNet")
    ],
)
def test_momentum_remembers_each_gradient_times_its_rate(case, kept):
    assert_allclose(np.subtract(*kept["weights"]), (0.5 * 0.1 + 0.05) * np.array([3, -40]), rtol=1e-5)
    assert "While the rate changes" in case.notes


@each(program_of, [Run("MXNet", replace(SLOPE, steps=2), replace(HALVING, optimizer="nesterov"))])
def test_nesterov_remembers_each_gradient_times_its_rate(case, kept):
    remembered = 0.5 * 0.1 + 0.05
    assert_allclose(np.subtract(*kept["weights"]), (0.5 * remembered + 0.05) * np.array([3, -40]), rtol=1e-5)
    assert "While the rate changes" in case.notes


LACKING = {
    "adds ε before": ({"epsilon_mode": "paper", "epsilon": 0.5}, {"epsilon_mode": "hat"}),
    "always corrects": ({"bias_correction": False}, {"bias_correction": True}),
    "no AMSGrad": ({"amsgrad": True, "beta2": 0.5}, {"amsgrad": False}),
    "clip by norm": ({"clip": "norm"}, {"clip": "off"}),
    "only AdamW": (
        {"optimizer": "momentum", "decay": "decoupled", "weight_decay": 0.5},
        {"decay": "coupled"},
    ),
}


def lacking(note):
    bowl = Landscape("typed", formula="x^2 + 2y^2", start_x=1.0, start_y=1.0, steps=20)
    return Run("PyTorch", bowl, replace(Recipe().like("djl"), **LACKING[note][0]))


@each(lambda note: program_of(lacking(note)), LACKING)
def test_a_note_says_what_the_code_does_instead(case, kept):
    run = lacking(case)
    assert case in run.notes
    assert_allclose(kept["weights"], run.page(**LACKING[case][1]).weights[1:], rtol=0, atol=2e-5)
    assert not np.allclose(kept["weights"], run.page().weights[1:], atol=1e-3)
