"""What a length cap loses, and what it and the buckets save."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.buckets.controls import MAX_LENGTH
from looplab.lessons.buckets.model.bucket_plan import joined
from looplab.lessons.buckets.model.costs import relative_to_first
from looplab.lessons.buckets.model.edge_rules import Histogram, equal_counts
from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.buckets.views.histogram import vertical_lines
from looplab.lessons.buckets.views.wording import djl_warning, percent
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, GREEN, ORANGE, PAPER, PURPLE

WAYS = {0: "Random", 2: "Random, capped", 1: "Buckets", 3: "Buckets, capped"}  # by place in the costs


def length_cap(settings: Settings) -> Scene:
    histogram = chosen_texts(settings).histogram
    # With no cap set, show what one would do that spares 19 texts in 20.
    cap = settings[MAX_LENGTH] or max(int(equal_counts(histogram, [20])[0, -2]), 1)
    plans = [plan_of(settings.but({MAX_LENGTH: limit})) for limit in (0, cap)]
    costs = joined(*(plan.costs() for plan in plans))
    linear, squared = relative_to_first(costs.cells), relative_to_first(costs.squares)
    lost_tokens = histogram.tokens - plans[1].histogram.tokens
    lost = lost_tokens / max(histogram.tokens, 1)
    verb, hint = "loses", "Click the curves to move it."
    if not settings[MAX_LENGTH]:
        verb, hint = "would lose", "It is only a suggestion: click the curves to set one."
    return Scene(
        f"Buckets save {percent(1 - linear[1])} of a cost that grows with T, and {percent(1 - squared[1])} "
        f"with T². A cap of {cap:,} {verb} {percent(lost)} of the tokens.",
        [[_losses(histogram, cap), _costs(linear[list(WAYS)], squared[list(WAYS)])]],
        caption=f"T is the length that a batch is padded to. The cap drops {lost_tokens:,} of "
        f"{histogram.tokens:,} tokens. {hint}",
        footnote=djl_warning(settings, plans[1]) or djl_warning(settings, plans[0]),
    )


def _losses(histogram: Histogram, cap: int) -> Plot:
    longest = max(int(histogram.lengths[-1]), 1)
    cap = min(cap, longest)
    caps = np.union1d(np.linspace(1, longest, 200).astype(np.int64), [cap])
    curves = {
        "texts cut short": (1 - histogram.up_to(caps) / histogram.texts, PURPLE, "dash"),
        "tokens lost": (histogram.lost(caps) / max(histogram.tokens, 1), GREEN, "solid"),
    }
    traces = [
        {
            "name": name,
            "x": caps,
            "y": shares,
            "mode": "lines+markers",
            "line": {"color": colour, "dash": dash, "width": 3},
            "marker": {"size": 12 * (caps == cap), "opacity": 1, "line": {"width": 0}},
            "hovertemplate": "%{y:.1%} at a cap of %{x}",
        }
        for name, (shares, colour, dash) in curves.items()
    ]
    return Plot(
        "What a cap loses",
        "The share of texts cut short and of tokens lost, against the cap. A line marks the cap.",
        [vertical_lines(np.array([cap])), *traces],
        {
            "xaxis": {
                "title": {"text": "cap (tokens)"},
                "range": [0, 1.02 * longest],
                "exponentformat": "none",
            },
            "yaxis": {"tickformat": ".0%", "range": [-0.02, 1.02]},
        },
        height=300,
        on_click=lambda x, _: {MAX_LENGTH: max(round(x), 1)},
    )


def _costs(linear: Floats, squared: Floats) -> Plot:
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": [way.replace(", ", ",<br>") for way in WAYS.values()],
            "y": shares,
            "marker": {"color": colour, "pattern": {"shape": shape, "fgcolor": PAPER, "fillmode": "overlay"}},
            "texttemplate": "%{y:.0%}",
            "textposition": "outside",
            "hoverinfo": "skip",
        }
        for name, shares, colour, shape in (
            ("T (LSTM, CNN)", linear, BLUE, ""),
            ("T² (attention)", squared, ORANGE, "/"),
        )
    ]
    top = 1.1 * max(linear.max(), squared.max(), 1)
    return Plot(
        "An epoch's cost",
        "An epoch's cost as a share of that with random batches and no cap, for costs that grow with T and "
        "T².",
        traces,
        {
            "xaxis": {"fixedrange": True, "tickangle": 0},
            "yaxis": {"visible": False, "range": [0, top], "fixedrange": True},
            "margin": {"l": 8, "r": 0},
            "bargap": 0.15,
        },
    )
