"""Momentum trades noise for delay."""

import numpy as np

from looplab.lessons.adam.controls.optimizer import BETA1
from looplab.lessons.adam.controls.surface import SEED
from looplab.lessons.adam.experiments.scripted_runs import (
    always,
    chart,
    drawn_script,
    gradient_curves,
    scripted,
)
from looplab.lessons.adam.model.problems import EVENT, Script
from looplab.lessons.adam.model.step_terms import noise_left
from looplab.lessons.adam.views.charts import axis, dot, drawn, line, step_axis
from looplab.lessons.adam.views.drawn_run import GRADIENT, MEAN, run_columns
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import GREY, INK, ORANGE, tint
from looplab.lessons.kit.text import counted

SHOWN = np.arange(EVENT - 40, Script("turn").steps)


def _wrong_way(settings: Settings) -> int:
    """How many steps after the turn m still points the old way."""
    return int((scripted(Script("turn", seed=settings[SEED]), settings)[0].m[EVENT:, 1] > 0).sum())


def draw(settings: Settings) -> Scene:
    script, beta = Script("turn", seed=settings[SEED]), settings[BETA1]
    run, parts = scripted(script, settings)
    usual = scripted(script, Settings({SEED.key: settings[SEED]}))[1]
    shown, wrong = SHOWN[run.steps > SHOWN], _wrong_way(settings)
    count = shown - EVENT + 1
    noisy, turning = (
        [
            line(f"m̂ at β₁ = {BETA1.default}", count, drawn(usual.m_hat[shown, weight]), INK, "dash", 1.3),
            line(f"m̂ at β₁ = {beta:g}", count, drawn(parts.m_hat[shown, weight]), MEAN, width=3),
        ]
        for weight in (0, 1)
    )
    g = drawn(parts.g[shown].T)
    cloud = dot(shown + 1, g[0], tint(GREY, 0.45), size=6) | {"name": "gradient", "showlegend": True}
    late = {
        "type": "rect",
        "x0": 0.5,
        "x1": wrong + 0.5,
        "y0": 0,
        "y1": 1,
        "line": {"width": 0},
        "layer": "below",
    }
    name = {"text": "wrong way", "x": wrong + 1, "y": 0.8, "xanchor": "left", "showarrow": False}
    more = "at least " * (wrong == script.steps - EVENT)
    return Scene(
        f"With β₁ = {beta:g}, the average m̂ keeps about {noise_left(beta, script.steps):.0%} of the noise. "
        f"After the turn, it points the wrong way for {more}{counted(wrong, 'step')}.",
        [
            [
                chart(
                    "A noisy gradient",
                    "Gradients scattered around 1, and their running average.",
                    [cloud, *(trace | {"x": cloud["x"]} for trace in noisy)],
                    step_axis(script.steps, int(SHOWN[0])),
                    axis("", -1.5, 3.5),
                ),
                chart(
                    "A sudden turn",
                    "A gradient that turns from +1 to −1, and its running average.",
                    [line("gradient", count, g[1], GRADIENT, "dot", 1.8), *turning],
                    step_axis(script.steps - EVENT, int(SHOWN[0]) - EVENT, "steps since the turn"),
                    axis("", -1, 1),
                    shapes=[late | {"fillcolor": tint(ORANGE, 0.16)}],
                    annotations=[name | {"font": {"color": ORANGE}}] * (0 < wrong < 150),
                ),
            ]
        ],
        caption="m̂ is m after bias correction, which makes up for its start at 0.",
        warning=warning(settings, [drawn_script(script, settings)]),
        table=lambda: run_columns(run),
    )


def _picture(settings: Settings) -> Scene:
    script, titles = Script("turn", seed=settings[SEED]), {0: "A noisy gradient", 1: "A sudden turn"}
    summary = "Adam's average, m, is tested on two gradients: one is noisy, and one changes its sign."
    return gradient_curves(summary, script, titles, range(EVENT - 40, EVENT + 41))


def _facts(settings: Settings) -> dict[str, float]:
    usual = settings.but({BETA1: None})
    return {
        "beta": settings[BETA1],
        "usual": usual[BETA1],
        "spread": noise_left(settings[BETA1]),
        "usual_spread": noise_left(usual[BETA1]),
        "wrong": _wrong_way(settings),
        "usual_wrong": _wrong_way(usual),
    }


VIEW = View("momentum-smooths", "Noise and delay", draw, always(BETA1, SEED), listed=False)
EXPERIMENT = Experiment(
    "momentum-smooths",
    "Averaging a noisy gradient",
    view=VIEW.key,
    setup={BETA1: 0.99},
    facts=_facts,
    picture=_picture,
    symptom="Adam steps along m, a running average of the gradients. β₁ is the share of the old average "
    "that each step keeps. Your gradients are noisy, so you raise β₁ from {usual} to {beta}. Later the true "
    "gradient changes from +1 to −1. With the old β₁, m followed with a delay of {usual_wrong} steps.",
    question="What does the higher β₁ do?",
    options=(
        Option(
            "free",
            "Less noise, and the same delay",
            "An average cannot tell a real change from noise. When it reduces the noise more, it also "
            "follows a real change later.",
        ),
        Option("trade", "Less noise, and about ten times the delay"),
        Option(
            "little",
            "Very little, because β₁ has grown by only a tenth",
            "What matters is 1 − β₁, the share that each new gradient gets. That share has become ten times "
            "smaller.",
        ),
        Option(
            "faster",
            "m becomes larger, and so does its noise",
            "That is true of SGD with momentum, where m is a sum. Adam's m is an average, so it stays as "
            "large as one gradient.",
        ),
    ),
    happened="The noise that is left in m falls from {usual_spread:.0%} to {spread:.0%}. But m now points "
    "the wrong way for {wrong} steps instead of {usual_wrong}, which is about ten times as long.",
    goal=Goal(
        "Keep at most 13% of the noise, and point the wrong way for at most 25 steps.",
        lambda settings: noise_left(settings[BETA1]) <= 0.13 and _wrong_way(settings) <= 25,
        {BETA1: 0.97},
    ),
    further="Is there a way to have less noise without more delay?",
    further_answer="Not with β₁ alone, but a larger batch can do it. Four times as many examples halve the "
    "noise in each gradient, and none of them is old. The cost is more computation in each step.",
)
