"""The gain and the price of bucketing, against the number of buckets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.controls import CORPUS, RULE
from looplab.lessons.buckets.histogram import axes, bars, bins, uprights
from looplab.lessons.buckets.model.costs import Costs, epoch_costs, meet_again, same_label
from looplab.lessons.buckets.model.edge_rules import Histogram
from looplab.lessons.buckets.plans import (
    COUNTS,
    RULES,
    Plan,
    counted,
    djl_warning,
    edges_by_count,
    percent,
    plan_of,
)
from looplab.lessons.buckets.texts import MOST_LABELS, chosen
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, Scrubber, at, point, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS
from looplab.lessons.kit.stage.palette import BLUE, GREEN, ORANGE, PAPER, PURPLE, tint

LOOKS = {
    "equal_widths": (ORANGE, "solid"),
    "equal_counts": (PURPLE, "dot"),
    "best": (GREEN, "dash"),
    "own": (BLUE, "solid"),
}


@dataclass(frozen=True, eq=False)
class Sweep:
    """One rule at each of `counts`. Someone's own edges have just one count."""

    counts: Ints
    edges: Ints  # [counts, most buckets]
    ends: Ints  # the same shape
    costs: Costs
    again: Floats  # the chance that two batch-mates meet again


def _measures(histogram: Histogram, ends: Ints, batch_size: int, shuffle: bool) -> tuple[Costs, Floats]:
    again = meet_again(ends, batch_size) if shuffle else np.full(len(ends), float(batch_size > 1))
    return epoch_costs(histogram, ends, batch_size, shuffle), again


@lru_cache(maxsize=48)
def _ends(histogram: Histogram, rule: str) -> Ints:
    return histogram.up_to(edges_by_count(histogram, rule))


@lru_cache(maxsize=192)
def _rule_measures(histogram: Histogram, rule: str, batch_size: int, shuffle: bool) -> tuple[Costs, Floats]:
    return _measures(histogram, _ends(histogram, rule), batch_size, shuffle)


def sweeps_of(settings: Settings, plan: Plan) -> dict[str, Sweep]:
    histogram, batching = plan.histogram, (plan.batch_size, plan.shuffle)
    sweeps = {
        rule: Sweep(
            COUNTS,
            edges_by_count(histogram, rule),
            _ends(histogram, rule),
            *_rule_measures(histogram, rule, *batching),
        )
        for rule in RULES
    }
    if settings[RULE] == "own":
        count, ends = np.array([len(plan.edges)]), plan.ends[None]
        sweeps["own"] = Sweep(count, plan.edges[None], ends, *_measures(histogram, ends, *batching))
    return sweeps


def _scrubber(settings: Settings) -> tuple[Scrubber, int]:
    """The scrubber, and the place of the current setting in the chosen rule's sweep."""
    start = settings[NUM_BUCKETS] - 1
    scrubber = Scrubber("Buckets", COUNTS, start=start, seconds=25, control=NUM_BUCKETS)
    return scrubber, 0 if settings[RULE] == "own" else start


def _curves(
    title: str,
    alt: str,
    sweeps: dict[str, Sweep],
    rule: str,
    measure: Callable[[Sweep], Floats | Ints],
    **more: Any,
) -> Plot:
    """A measure under each rule, with a marker on the chosen rule that follows the scrubber."""
    values = {name: measure(sweep) for name, sweep in sweeps.items()}
    form = ".0%" if values[rule].dtype.kind == "f" else ",d"
    traces: list[dict[str, Any]] = [
        {
            "name": RULE.options[name].partition(" (")[0],
            "x": COUNTS,
            "y": values[name],
            "mode": "lines",
            "line": {"color": LOOKS[name][0], "dash": LOOKS[name][1], "width": 3 if name == rule else 1.5},
            "hovertemplate": f"%{{y:{form}}} with %{{x}} buckets",
        }
        for name in RULES
    ]
    marker = {"size": 13, "color": LOOKS[rule][0], "line": {"color": PAPER, "width": 2}}
    here = {"x": point(sweeps[rule].counts), "y": point(values[rule]), "mode": "markers", "marker": marker}
    traces.append(
        here | {"name": "Yours", "showlegend": rule == "own", "hoverinfo": "skip", "cliponaxis": False}
    )
    traces.insert(0, uprights(COUNTS[:, None]))
    top = 1.08 * max(*(float(each.max()) for each in values.values()), 0.05 if "%" in form else 4)
    layout = {
        "xaxis": {"title": {"text": "buckets"}, "range": [0, COUNTS[-1] + 2], "zeroline": False},
        "yaxis": {"range": [0, top], "tickformat": form, "nticks": 6},
        "showlegend": more.pop("legend", False),
        "margin": {"l": 40},
    }
    return Plot(
        title,
        alt,
        traces,
        layout,
        phone={"showlegend": True, "legend": {"font": {"size": 11}, "itemwidth": 30}},
        **more,
    )


def _padding(sweeps: dict[str, Sweep], rule: str, **more: Any) -> Plot:
    alt = "The padding share against the number of buckets, under each rule for the edges."
    return _curves("Padding", alt, sweeps, rule, lambda sweep: sweep.costs.padding, **more)


def how_many(settings: Settings) -> Scene:
    plan, rule = plan_of(settings), settings[RULE]
    sweeps, (scrubber, now) = sweeps_of(settings, plan), _scrubber(settings)
    sweep, (shortest, longest) = sweeps[rule], plan.histogram.lengths[[0, -1]].tolist()
    values: dict[str, Any] = {
        "count": sweep.counts,
        "width": np.maximum((1 + longest - shortest) // sweep.counts, 1),
        "edge": sweep.edges[:, 0],
        "first": sweep.ends[:, 0] / plan.histogram.texts,
        "padding": sweep.costs.padding,
        "short": sweep.costs.short_batches,
    }
    result = f"Padding <b>{slot('padding', '.0%')}</b>; short batches <b>{slot('short')}</b>."
    first = f"lengths {shortest} to {slot('edge', '.0f')}, with <b>{slot('first', '.0%')}</b> of the texts"
    if rule == "equal_widths":
        caption = (
            f"<b>Why the teeth?</b> The width is rounded down: {1 + longest - shortest} lengths ÷ "
            f"{slot('count')} buckets gives <b>{slot('width', '.0f')}</b>. Edges step down from the longest "
            f"text, and the <b style='color:{ORANGE}'>first bucket</b> takes all that is left: {first}. "
            f"{result}"
        )
    else:
        opening = "Set your edges on the Edges tab." if rule == "own" else "No width is rounded, so no teeth."
        caption = f"{opening} The first bucket holds {first}. {result}"
    return Scene(
        _gain(sweep, now),
        [[_padding(sweeps, rule, legend=True, height=280), _moving_edges(plan, sweep, LOOKS[rule][0])]],
        scrubber=scrubber,
        caption=caption,
        values=values,
        footnote=djl_warning(settings, plan, every_count=True),
    )


def _gain(sweep: Sweep, now: int) -> str:
    padding, best = sweep.costs.padding, int(sweep.costs.padding[: now + 1].argmin())
    opening = f"With {counted(sweep.counts[now], 'bucket')}, padding is {percent(padding[now])}"
    if percent(padding[best]) != percent(padding[now]):
        return f"{opening}, yet with {best + 1} it is only {percent(padding[best])}."
    if len(padding) > now + 1 and padding[now + 1] > padding[now] + 0.01:
        return f"{opening}, and one more bucket would raise it to {percent(padding[now + 1])}."
    return f"{opening}."


def _moving_edges(plan: Plan, sweep: Sweep, colour: str) -> Plot:
    first, counts, step = bins(plan.histogram)
    layout, right = axes(plan.histogram, counts), sweep.edges[:, :1]
    wash = {
        "x": at(np.hstack([np.full_like(right, -1), right])),
        "y": [layout["yaxis"]["range"][1]] * 2,
        "fill": "tozeroy",
        "fillcolor": tint(colour, 0.22),
        "mode": "none",
        "hoverinfo": "skip",
    }
    return Plot(
        "Edges, with the first bucket shaded",
        "The histogram of lengths, with a line at each edge. The first bucket is shaded.",
        [bars(first, counts, step, BLUE), wash, uprights(sweep.edges)],
        layout,
    )


def price(settings: Settings) -> Scene:
    texts, plan, rule = chosen(settings), plan_of(settings), settings[RULE]
    sweeps, (scrubber, now) = sweeps_of(settings, plan), _scrubber(settings)
    sweep, at_random = sweeps[rule], meet_again(plan.ends[None, -1:], plan.batch_size)[0]
    values: dict[str, Any] = {
        "padding": sweep.costs.padding,
        "short": sweep.costs.short_batches,
        "again": sweep.again,
    }
    caption = (
        f"Padding <b>{slot('padding', '.0%')}</b>. Short batches <b>{slot('short')}</b>. Of the pairs of "
        f"texts in a batch, <b>{slot('again', '.1%')}</b> meet again next epoch"
    )
    labels: Plot | Markup = Markup(
        "Same label", "Why labels are not shown.", _NO_LABELS, on_click=lambda _: {CORPUS: "samples"}
    )
    if (table := texts.labelled()) is not None:
        alike = {
            each: same_label(table, texts.histogram, each.ends, plan.batch_size) for each in sweeps.values()
        }
        values["alike"] = alike[sweep]
        caption += (
            f", and <b>{slot('alike', '.1%')}</b> share a label{'' if plan.shuffle else ' if shuffled'}"
        )
        caption += f" ({alike[sweeps['best']][0]:.1%} at random)"
        alt = "The chance that two texts in a shuffled batch share a label, against the number of buckets."
        labels = _curves("Pairs with the same label", alt, sweeps, rule, alike.__getitem__)
    short_alt = "How many batches of an epoch have too few texts, against the number of buckets."
    again_alt = "The chance that two texts in a batch meet again next epoch, against the number of buckets."
    short = _curves("Short batches", short_alt, sweeps, rule, lambda each: each.costs.short_batches)
    again = _curves("Pairs that meet again", again_alt, sweeps, rule, lambda each: each.again)
    return Scene(
        f"The price of {counted(sweep.counts[now], 'bucket')}: {sweep.costs.short_batches[now]} of "
        f"{counted(sweep.costs.batches[now], 'batch', 'batches')} short, and {percent(sweep.again[now])} of "
        f"batch-mates meet again, against {percent(at_random)} at random.",
        [[_padding(sweeps, rule, legend=True, height=230), short], [again, labels]],
        scrubber=scrubber,
        caption=f"{caption}.",
        values=values,
        footnote=djl_warning(settings, plan, every_count=True),
    )


_NO_LABELS = (
    "<p>Where length goes with the label, bucketing sorts the labels too, and batches turn one-sided. "
    f"Measuring that takes texts with labels, and at most {MOST_LABELS} different ones.</p>"
    "<button data-click=samples>Use the sample sentences</button>"
)
