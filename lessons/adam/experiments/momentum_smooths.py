"""Momentum trades noise for delay."""

import numpy as np

from looplab.lessons.adam.controls.adam import BETA1, BETA2
from looplab.lessons.adam.controls.surface import SEED
from looplab.lessons.adam.experiments.scripted_runs import chart, scripted
from looplab.lessons.adam.model.problems import EVENT, Script
from looplab.lessons.adam.model.step_terms import noise_left
from looplab.lessons.adam.views.charts import axis, dot, drawn, line, step_axis
from looplab.lessons.adam.views.drawn_run import GRADIENT, MEAN, DrawnRun
from looplab.lessons.adam.views.sentences import steps, warning
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import GREY, INK, ORANGE, tint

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
            line(f"m at β₁ = {BETA1.default}", count, drawn(usual.m_hat[shown, weight]), INK, "dash", 1.3),
            line(f"m at β₁ = {beta:g}", count, drawn(parts.m_hat[shown, weight]), MEAN, width=3),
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
        f"At β₁ = {beta:g}, m keeps {noise_left(beta):.2f} of the noise, and goes the wrong way for "
        f"{more}{steps(wrong)} after the turn.",
        [
            [
                chart(
                    "A noisy gradient",
                    "Gradients scattered around 1, and their running mean.",
                    [cloud, *(trace | {"x": cloud["x"]} for trace in noisy)],
                    step_axis(script.steps, int(SHOWN[0])),
                    axis("", -1.5, 3.5),
                ),
                chart(
                    "A sudden turn",
                    "A gradient that turns from +1 to −1, and its running mean, which follows late.",
                    [line("gradient", count, g[1], GRADIENT, "dot", 1.8), *turning],
                    step_axis(script.steps - EVENT, int(SHOWN[0]) - EVENT, "steps since the turn"),
                    axis("", -1, 1),
                    shapes=[late | {"fillcolor": tint(ORANGE, 0.16)}],
                    annotations=[name | {"font": {"color": ORANGE}}] * (0 < wrong < 150),
                    showlegend=False,
                ),
            ]
        ],
        warning=warning(settings, [DrawnRun("Adam", run)]),
    )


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


VIEW = View("momentum-smooths", "Noise and delay", draw, (BETA1, BETA2, SEED), listed=False)
EXPERIMENT = Experiment(
    "momentum-smooths",
    "Calming a noisy gradient",
    view=VIEW.key,
    setup={BETA1: 0.99},
    facts=_facts,
    symptom="Your minibatches are small, so the gradient is as much noise as signal. You raise β₁ from "
    "{usual} to {beta}. Later the weight passes its minimum, and its true gradient turns from +1 to −1. "
    "At the old β₁, the average m took {usual_wrong} steps to turn.",
    question="What does the higher β₁ do?",
    options=(
        Option(
            "free",
            "It leaves less noise, and m turns as quickly as before",
            "An average can't tell a real change from noise. Whatever damps one delays the other.",
        ),
        Option("trade", "It leaves less noise, and m turns about ten times later"),
        Option(
            "little",
            "Very little, since β₁ has grown by only a tenth",
            "What counts is 1 − β₁, the share given to each new gradient, and that has shrunk tenfold.",
        ),
        Option(
            "faster",
            "More momentum makes m larger, and its noise with it",
            "That is so for classical momentum, a sum. Adam's m is an average, so it stays the gradient's "
            "size.",
        ),
    ),
    happened="The spread of m falls from {usual_spread:.2f} to {spread:.2f}. The price is {wrong} steps the "
    "wrong way, in place of {usual_wrong}: ten times the delay, for a third of the noise.",
    goal=Goal(
        "Keep at most 0.13 of the noise, and go the wrong way for at most 25 steps.",
        lambda settings: noise_left(settings[BETA1]) <= 0.13 and _wrong_way(settings) <= 25,
        {BETA1: 0.97},
    ),
    further="Is there a way to have less noise without more delay?",
    further_answer="Not with β₁ alone. A larger batch does it: four times as many examples halve the noise "
    "in each gradient, and none of them is out of date. You pay in computing instead.",
)
