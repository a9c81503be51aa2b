"""Inside a step: its arrows, its rule, and the steps over time."""

from collections.abc import Sequence

import numpy as np

from looplab.engine.checks import Bools, Floats, Ints
from looplab.lessons.adam.controls.optimizer import FOLDS, MAIN, PROBLEM, recipe
from looplab.lessons.adam.controls.surface import LOSS, ORDINALS, landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import (
    StepTerms,
    alters_gradient,
    decay_moves,
    horizon,
    memory,
    step_terms,
)
from looplab.lessons.adam.views.charts import QUIET, Spec, axis, drawn, line, step_axis
from looplab.lessons.adam.views.drawn_run import (
    EPSILON_COLOUR,
    MEAN,
    SIZE,
    STEP,
    DrawnRun,
    run_of,
)
from looplab.lessons.adam.views.loss_notes import curvature_note, formula_row
from looplab.lessons.adam.views.markup import ButtonPanel
from looplab.lessons.adam.views.rule import rule, telling_digits
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.adam.views.step_arrows import step_arrows
from looplab.lessons.adam.views.steps_table import steps_table
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, Scrubber, at, upto
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import INK, tint
from looplab.lessons.kit.text import counted, format_number

OPENS_AT = 16  # just past the floor of the ravine, where the gradient and the momentum disagree
TABLE_ROWS = 4

WEIGHT = Choice(
    "weight",
    "Weight to follow",
    "2",
    "The weight whose numbers the rule shows.",
    options={"1": ORDINALS[0], "2": ORDINALS[1]},
    style="buttons",
    when=lambda settings: len(landscape(settings).axes) == 2,
)
CHARTS = Choice(
    "charts",
    "Under the rule, show",
    "terms",
    "The steps over time, a table of the first steps, or how much an earlier gradient still counts.",
    options={"terms": "all steps", "table": "first steps", "memory": "memory"},
    style="buttons",
    default_for=lambda settings: "table" if settings[LOSS].strip() else "terms",
)


def draw(settings: Settings) -> Scene:
    land, chosen = landscape(settings), recipe(settings)
    weight = int(settings[WEIGHT]) - 1 if len(land.axes) == 2 else land.axes[0]
    shown = run_of(land, chosen)
    run, w = shown.run, shown.weights[weight]
    parts, count = step_terms(run, chosen), np.arange(1, run.steps + 1)
    m = parts.m_hat if chosen.optimizer == "adam" else parts.m if chosen.has("momentum") else None
    summary = _summary(run.grads, parts, weight, w)
    below: list[Plot | Markup]
    if settings[CHARTS] == "table":
        below = [_first_steps(chosen, shown, parts)]
    elif settings[CHARTS] == "terms":
        below = [_steps(shown, parts, count, weight)]
    else:
        summary, below = _memory_summary(chosen), [_memory(chosen, count)]
        below += [_corrections(parts, count)] * (chosen.optimizer == "adam")
    caption, values = curvature_note(land, chosen, run.weights[:-1])
    opens_at = 1 if land.typed else min(OPENS_AT, run.steps)
    return Scene(
        summary,
        [
            [rule(chosen, run, parts, weight, w), step_arrows(land, run, parts, m)],
            *formula_row(land),
            [_buttons(settings, shown)],
            below,
        ],
        scrubber=Scrubber("Step", count, form=".0f", start=-1 if run.fault else opens_at - 1, seconds=8),
        caption=caption,
        values=values,
        warning=warning(settings, [shown]),
        table=lambda: _columns(parts),
    )


def _columns(parts: StepTerms) -> Columns:
    """Every term of the rule. One that differs between the weights has a column for each, as g1 and g2."""
    columns: dict[str, Floats] = {}
    for name, term in vars(parts).items():
        columns |= {name: term} if term.ndim == 1 else {f"{name}{k + 1}": term[:, k] for k in (0, 1)}
    return columns


def _summary(grads: Floats, parts: StepTerms, weight: int, w: str) -> str:
    steepest, longest = (format_number(np.abs(term[:, weight]).max()) for term in (grads, parts.step))
    ruled = int(parts.epsilon_rules[:, weight].sum())
    epsilon = f" ε was larger than √v on {counted(ruled, 'step')}." if ruled else ""
    gradient = f"The size of the gradient of {w} was at most {steepest}"
    return f"{gradient}, and its longest step was {longest}.{epsilon}"


def _buttons(settings: Settings, shown: DrawnRun) -> Markup:
    panel = ButtonPanel()
    buttons = [
        panel.button(label.capitalize(), {CHARTS: key}, key == settings[CHARTS])
        for key, label in CHARTS.options.items()
    ]
    if len(shown.axes) == 2:
        buttons.append('<span class="spacer"></span>')
        buttons += [
            panel.button(f"Follow {w}", {WEIGHT: key}, key == settings[WEIGHT])
            for key, w in zip(WEIGHT.options, shown.weights, strict=True)
        ]
    html = f'<div class="buttons">{"".join(buttons)}</div>'
    return panel.strip("Show", "Choose what to show under the rule, and which weight to follow.", html)


def _first_steps(chosen: Recipe, shown: DrawnRun, parts: StepTerms) -> Markup:
    run, axes = shown.run, list(shown.axes)
    names = ", ".join(shown.weights[axis] for axis in axes)
    terms = {"gradient": run.grads} | ({"g": parts.g} if alters_gradient(chosen) else {})
    terms |= {"m": parts.m} if chosen.has("momentum") or chosen.has("beta1") else {}
    terms |= {"v": run.v} if chosen.has("epsilon") else {}
    terms["step"] = parts.step
    if chosen.weight_decay and chosen.decay == "decoupled":
        terms["decay"] = decay_moves(run, chosen, parts)
    new = f"new ({names})" if len(axes) == 2 else f"new {names}"
    terms[new] = run.weights[1:]
    columns = {"t": parts.t.astype(float), **{key: both[:, axes] for key, both in terms.items()}}
    first = {key: column[:TABLE_ROWS] for key, column in (columns | {"loss": run.loss[1:]}).items()}
    return steps_table(first, {new: telling_digits(run.weights[:-1], run.weights[1:])[:, axes]})


def _chart(title: str, alt: str, traces: Sequence[Spec], x: Spec, y: Spec, now: Ints | None = None) -> Plot:
    """A chart with a cursor at `now`."""
    if now is not None:
        traces = [*traces, line("", [at(now), at(now)], y["range"], INK, width=1) | QUIET]
    layout = {"xaxis": x, "yaxis": y, "margin": {"b": 34}}
    return Plot(title, alt, traces, layout, height=185, heading=False)


def _epsilon_band(ruled: Bools, y: Spec) -> list[Spec]:
    """Shades the steps in which ε is larger than √v, if there are any."""
    edges = np.flatnonzero(np.diff(ruled, prepend=False, append=False)) + 0.5
    heights = np.resize([*y["range"], *y["range"][::-1]], 2 * len(edges))
    band = line("ε is larger than √v", edges.repeat(2), heights, EPSILON_COLOUR, width=0)
    shading = {"fill": "toself", "fillcolor": tint(EPSILON_COLOUR, 0.2), "hoverinfo": "skip"}
    return [band | shading] if ruled.any() else []


def _steps(shown: DrawnRun, parts: StepTerms, count: Ints, weight: int) -> Plot:
    moves = drawn(parts.step.T)
    traces = [
        line(
            f"step of {name}",
            count,
            moves[each],
            STEP,
            *(("solid", 2.5) if each == weight else ("dash", 1.5)),
        )
        for each, name in enumerate(shown.weights)
        if each in shown.axes
    ]
    y = axis("move", moves)
    traces = _epsilon_band(parts.epsilon_rules[:, weight], y) + traces
    alt = "Each weight's step over time. Shading marks where ε is larger than √v."
    return _chart("Steps", alt, traces, step_axis(len(count), 1), y, count)


def _shares(chosen: Recipe) -> dict[str, float]:
    """The share of m and of v that each step keeps."""
    shares = {"momentum": {"m": chosen.momentum}, "nesterov": {"m": chosen.momentum}, "adagrad": {"v": 1.0}}
    shares |= {"rmsprop": {"v": chosen.rho}, "adam": {"m": chosen.beta1, "v": chosen.beta2}}
    return shares.get(chosen.optimizer, {"the step": 0.0})


def _memory_summary(chosen: Recipe) -> str:
    if chosen.optimizer == "sgd":
        return "SGD remembers nothing. Each step uses only the newest gradient."
    return " ".join(
        f"{name} remembers about the last {counted(round(horizon(beta)), 'step')}."
        if beta < 1
        else f"{name} remembers every step."
        for name, beta in _shares(chosen).items()
    )


def _memory(chosen: Recipe, count: Ints) -> Plot:
    ages, traces = np.arange(len(count)), []
    for name, beta in _shares(chosen).items():
        colour, dash = (SIZE, "dash") if name == "v" else (MEAN, "solid")
        weights = drawn(memory(beta, ages))
        # The shaded part is the gradients seen so far. Its share of the whole area is the correction.
        seen = line("", upto(ages), upto(weights), colour, width=0) | QUIET
        traces += [
            seen | {"fill": "tozeroy", "fillcolor": tint(colour, 0.22)},
            line(f"in {name}", ages, weights, colour, dash),
        ]
    x = step_axis(len(ages) - 1, title="age of an earlier gradient, in steps")
    alt = "How much an earlier gradient counts, compared with the newest. Those seen so far are shaded."
    return _chart("Memory", alt, traces, x, axis("it counts", 1, tickformat=".0%"))


def _corrections(parts: StepTerms, count: Ints) -> Plot:
    traces = [line("c₁, for m", count, parts.c1, MEAN), line("c₂, for v", count, parts.c2, SIZE, "dash")]
    alt = "The corrections c₁ and c₂ at each step: the share of their full size that m and v have reached."
    return _chart(
        "Corrections",
        alt,
        traces,
        step_axis(len(count), 1),
        axis("correction", 1, tickformat=".0%"),
        count,
    )


VIEW = View(
    "inside", "On the loss", draw, (*MAIN, *PROBLEM), folds={"What is shown": (WEIGHT, CHARTS), **FOLDS}
)
