"""What a length cap loses, and what it and the buckets save."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.buckets.controls import MAX_LENGTH
from looplab.lessons.buckets.model.bucket_plan import joined
from looplab.lessons.buckets.model.costs import relative_to_first
from looplab.lessons.buckets.model.edge_rules import Histogram, equal_counts
from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.buckets.views.histogram import vertical_lines
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, GREEN, ORANGE, PAPER, PURPLE
from looplab.lessons.kit.text import percent

WAYS = {0: "Random", 2: "Random, truncated", 1: "Buckets", 3: "Buckets, truncated"}  # by index in the costs


def length_cap(settings: Settings) -> Scene:
    histogram = chosen_texts(settings).histogram
    # With no cap set, show what one would do that spares 19 texts in 20.
    cap = settings[MAX_LENGTH] or max(int(equal_counts(histogram, [20])[0, -2]), 1)
    plans = [plan_of(settings.but({MAX_LENGTH: limit})) for limit in (0, cap)]
    costs = joined(*(plan.costs() for plan in plans))
    linear, squared = relative_to_first(costs.cells), relative_to_first(costs.squares)
    lost_tokens = histogram.tokens - plans[1].histogram.tokens
    lost = lost_tokens / max(histogram.tokens, 1)
    unit, closing = plans[0].unit, chosen_texts(settings).tokenizer.closing
    kept = f"its first {unit}s" + f", and the {closing} at its end" * bool(closing)
    verb, hint = "removes", "Click the curves to change the maximum."
    if not settings[MAX_LENGTH]:
        verb, hint = "would remove", "No maximum is set yet. Click the curves to set one."
    return Scene(
        f"A maximum length of {cap:,} {verb} {percent(lost)} of the {unit}s. Compared with random batches, "
        f"an LSTM does {percent(linear[1])} of the work with buckets, and {percent(linear[3])} with the "
        "maximum too.",
        [[_losses(histogram, cap, unit), _costs(linear[list(WAYS)], squared[list(WAYS)])]],
        caption=f"To truncate a text is to keep only {kept}. Here that {verb} {lost_tokens:,} of "
        f"{histogram.tokens:,} {unit}s. T is the length to which a batch is padded. The work of an LSTM or a "
        f"CNN grows with T, and that of attention with T². {hint}",
        table=lambda: {
            "batching": list(WAYS.values()),
            "padding": costs.padding[list(WAYS)],
            "work_T": linear[list(WAYS)],
            "work_T_squared": squared[list(WAYS)],
        },
    )


def _losses(histogram: Histogram, cap: int, unit: str) -> Plot:
    longest = max(int(histogram.lengths[-1]), 1)
    cap = min(cap, longest)
    caps = np.union1d(np.linspace(1, longest, 200).astype(np.int64), [cap])
    curves = {
        "texts truncated": (1 - histogram.up_to(caps) / histogram.texts, PURPLE, "dash"),
        f"{unit}s removed": (histogram.lost(caps) / max(histogram.tokens, 1), GREEN, "solid"),
    }
    traces = [
        {
            "name": name,
            "x": caps,
            "y": shares,
            "mode": "lines+markers",
            "line": {"color": colour, "dash": dash, "width": 3},
            "marker": {"size": 12 * (caps == cap), "opacity": 1, "line": {"width": 0}},
            "hovertemplate": "%{y:.1%} at a maximum of %{x}",
        }
        for name, (shares, colour, dash) in curves.items()
    ]
    return Plot(
        "What is lost",
        f"The share of texts truncated and of {unit}s removed, against the maximum length. A line marks it.",
        [vertical_lines(np.array([cap])), *traces],
        {
            "xaxis": {
                "title": {"text": f"maximum length ({unit}s)"},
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
        "Work in one epoch",
        "The work in one epoch, as a share of that with random batches of whole texts, for T and for T².",
        traces,
        {
            "xaxis": {"fixedrange": True, "tickangle": 0},
            "yaxis": {"visible": False, "range": [0, top], "fixedrange": True},
            "margin": {"l": 8, "r": 0},
            "bargap": 0.15,
        },
    )
