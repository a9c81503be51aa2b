"""The edges on the histogram, beside every other way to make batches."""

from dataclasses import replace
from functools import partial

import numpy as np

from looplab.engine.checks import Ints
from looplab.lessons.buckets.controls import EDGES, RULE
from looplab.lessons.buckets.model.bucket_plan import BucketPlan, random_costs
from looplab.lessons.buckets.model.costs import Costs
from looplab.lessons.buckets.plans import plan_of
from looplab.lessons.buckets.views.colours import COLOURS, by_colour, colour_of
from looplab.lessons.buckets.views.downloads import batches_file, edges_file
from looplab.lessons.buckets.views.histogram import axes, bars, bins, vertical_lines
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import counted, percent


def edges(settings: Settings) -> Scene:
    plans = {rule: plan_of(settings.but({RULE: rule})) for rule in RULE.options}
    rule, plan = settings[RULE], plans[settings[RULE]]
    costs = {name: each.costs_of(each.ends) for name, each in plans.items()}
    fullest = plan.sizes.max() / plan.histogram.texts
    versus = "equal_widths" if rule == "best" else "best"
    summary = (
        f"With {_NAMES[rule]}, {percent(costs[rule].padding[0])} of the cells are padding, and the fullest "
        f"bucket holds {percent(fullest)} of the texts. With {_NAMES[versus]}, the padding is "
        f"{percent(costs[versus].padding[0])}."
    )
    return Scene(
        summary,
        [[_histogram(plan), _padding_by_rule(settings, plans, costs)]],
        caption=f"<b>Edges:</b> {_listed(plan.edges)}. Each is the greatest length in its bucket. "
        "Click the histogram to add or remove one.",
        downloads=[edges_file(settings, plan), batches_file(settings, plan, 1)],
    )


_NAMES = {
    "equal_widths": "equal widths",
    "equal_counts": "equal counts",
    "best": "the best edges",
    "own": "your edges",
}


def _listed(edges: Ints) -> str:
    words = list(map(str, edges.tolist()))
    return ", ".join(words if len(words) <= 16 else [*words[:12], "…", *words[-2:]])


def _histogram(plan: BucketPlan) -> Plot:
    first, counts, step = bins(plan.histogram)
    colours = colour_of(plan, np.minimum(first + step // 2, plan.edges[-1]))
    traces = [
        bars(first[mine], counts[mine], step, COLOURS[number], plan.unit)
        for number, mine in by_colour(colours)
    ]
    return Plot(
        "Lengths and edges",
        "A histogram of the texts' lengths, with a line at each edge and each bucket's share of the texts "
        "on top.",
        [*traces, vertical_lines(plan.edges)],
        axes(plan.histogram, counts, plan.unit) | {"annotations": _share_labels(plan)},
        width=3,
        height=300,
        on_click=partial(_toggle_edge, plan.edges),
    )


def _share_labels(plan: BucketPlan) -> list[dict[str, object]]:
    """Each bucket's share of the texts. In a narrow bucket it is turned, and the very narrowest have none."""
    shares, widths = plan.sizes / plan.histogram.texts, np.diff(plan.edges, prepend=0)
    return [
        {
            "x": edge - width / 2,
            "y": 1,
            "yref": "paper",
            "yanchor": "top",
            "text": percent(share) if share >= 0.0095 else "&lt;1%",
            "textangle": 0 if width >= 0.075 * plan.edges[-1] else -90,
            "font": {"size": 11},
            "showarrow": False,
        }
        for edge, width, share in zip(plan.edges.tolist(), widths.tolist(), shares.tolist(), strict=True)
        if share > 0 and width >= 0.02 * plan.edges[-1]
    ]


def _toggle_edge(edges: Ints, x: float, _: float) -> Changes:
    """Take away the edge under a click, or else add one there."""
    inner, longest = edges[:-1].tolist(), int(edges[-1])
    nearest = min(inner, key=lambda edge: abs(edge - x), default=None)
    if nearest is not None and abs(nearest - x) <= max(0.5, longest / 100):
        inner.remove(nearest)
    elif 0 <= round(x) < longest:
        inner.append(round(x))
    return {RULE: "own", EDGES: ", ".join(map(str, sorted(inner)))}


def _padding_by_rule(settings: Settings, plans: dict[str, BucketPlan], costs: dict[str, Costs]) -> Markup:
    def row(name: str, cost: Costs, marks: str = "") -> str:
        batches = f"{counted(cost.batches[0], 'batch', 'batches')}, {cost.short_batches[0]} incomplete"
        return (
            f"<div {marks}><span>{name} <small>{batches}</small></span><b>{percent(cost.padding[0])}</b>"
            f"<i style='--share:{cost.padding[0]:.1%}'></i></div>"
        )

    plan = plans["equal_widths"]
    rows = [row("Random batches", random_costs(plan.histogram, plan.batch_size))]
    for rule, name in RULE.options.items():
        current = " aria-current=true" if rule == settings[RULE] else ""
        rows.append(row(name, costs[rule], f"role=button tabindex=0 data-click={rule}{current}"))
    rows.append(row("Fully sorted", replace(plan, shuffle=False).costs_of(plan.ends[-1:])))
    return Markup(
        "Padding with each method",
        "The padding share under each way of making batches. Choose a rule to see its edges.",
        f"{styles_beside(__file__)}<div class=padding-by-rule>{''.join(rows)}</div>",
        width=2,
        stretch=True,
        on_click=lambda rule: {RULE: rule},
    )
