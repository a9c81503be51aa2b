"""Curves against the number of buckets, one for each rule, which two views draw."""

from collections.abc import Callable
from typing import Any

from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.controls import RULE
from looplab.lessons.buckets.model.bucket_plan import COUNTS, RULES
from looplab.lessons.buckets.model.sweeps import CountSweep
from looplab.lessons.buckets.views.histogram import vertical_lines
from looplab.lessons.kit.declare.downloads import Columns, stacked
from looplab.lessons.kit.declare.scene import Plot, Scrubber, point
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS
from looplab.lessons.kit.stage.palette import BLUE, GREEN, ORANGE, PAPER, PURPLE

LOOKS = {
    "equal_widths": (ORANGE, "solid"),
    "equal_counts": (PURPLE, "dot"),
    "best": (GREEN, "dash"),
    "own": (BLUE, "solid"),
}


def count_scrubber(settings: Settings) -> tuple[Scrubber, int]:
    """The scrubber, and the index of the current setting in the chosen rule's sweep."""
    start = settings[NUM_BUCKETS] - 1
    scrubber = Scrubber("Buckets", COUNTS, start=start, seconds=25, control=NUM_BUCKETS)
    return scrubber, 0 if settings[RULE] == "own" else start


def curves_by_rule(
    title: str,
    alt: str,
    sweeps: dict[str, CountSweep],
    rule: str,
    measure: Callable[[CountSweep], Floats | Ints],
    **more: Any,
) -> Plot:
    """A measure under each rule, with a marker on the chosen rule that follows the scrubber."""
    values = {name: measure(sweep) for name, sweep in sweeps.items()}
    form = ".0%" if values[rule].dtype.kind == "f" else ",d"
    traces: list[dict[str, Any]] = [
        {
            "name": RULE.options[name],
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
    traces.insert(0, vertical_lines(COUNTS[:, None]))
    top = 1.08 * max(*(float(each.max()) for each in values.values()), 0.05 if "%" in form else 4)
    layout = {
        "xaxis": {"title": {"text": "number of buckets"}, "range": [0, COUNTS[-1] + 2], "zeroline": False},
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


def sweep_columns(sweeps: dict[str, CountSweep], alike: dict[CountSweep, Floats] | None = None) -> Columns:
    """`alike` has the shares of pairs with the same label, if the texts have labels."""

    def columns(sweep: CountSweep) -> Columns:
        return {
            "buckets": sweep.counts,
            "padding": sweep.costs.padding,
            "incomplete_batches": sweep.costs.short_batches,
            "meet_again": sweep.again,
        } | ({"same_label": alike[sweep]} if alike else {})

    return stacked("rule", {rule: columns(sweep) for rule, sweep in sweeps.items()})
