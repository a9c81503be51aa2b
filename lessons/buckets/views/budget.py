"""Batches with a fixed number of rows, beside batches with a budget of tokens."""

import math
from typing import Any

import numpy as np

from looplab.engine.batching.equations import share_of_padding
from looplab.lessons.buckets.controls import MAX_TOKENS
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.budget import BatchShapes, by_budget, by_rows
from looplab.lessons.buckets.model.samples import spread
from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.buckets.views.colours import COLOURS, by_colour, colour_of
from looplab.lessons.kit.declare.downloads import stacked
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import INK
from looplab.lessons.kit.stage.table import Cell, table
from looplab.lessons.kit.text import counted, format_number, percent

MOST_BARS = 300
HIDDEN, BYTES = 768, 4  # the numbers for one token in a layer of BERT or GPT-2, and the size of a float32


def both_ways(settings: Settings) -> tuple[BatchShapes, BatchShapes, int]:
    """An epoch by rows, an epoch by budget, and the budget. If none is set, it is the mean batch's cells."""
    plan = plan_of(settings)
    lengths = plan.cut(chosen_texts(settings).lengths)
    fixed = by_rows(plan, lengths)
    budget = settings[MAX_TOKENS] or max(math.ceil(fixed.cells.mean()), 1)
    return fixed, by_budget(plan, lengths, budget), budget


def token_budget(settings: Settings) -> Scene:
    plan, (fixed, budgeted, budget) = plan_of(settings), both_ways(settings)
    ways = {f"Batch size {plan.batch_size:,}": fixed, f"Token budget {budget:,}": budgeted}
    top, steps = max(fixed.largest, budgeted.largest, budget), max(fixed.steps, budgeted.steps)
    hint = "" if settings[MAX_TOKENS] else " No budget is set yet, so the average batch's cells are used."
    sample = f" About {MOST_BARS} batches are drawn, with the largest among them." * (steps > MOST_BARS)
    alone = plan.histogram.texts - int(plan.histogram.up_to(np.array([budget]))[0])
    return Scene(
        f"With a budget of {counted(budget, 'token')}, the largest batch has "
        f"{counted(budgeted.largest, 'cell')} and an epoch takes {counted(budgeted.steps, 'step')}. "
        f"With batch size {plan.batch_size:,}, the largest has {counted(fixed.largest, 'cell')} and an epoch "
        f"takes {counted(fixed.steps, 'step')}.",
        [
            [cell_bars(title, plan, shapes, budget, top, steps) for title, shapes in ways.items()],
            [_comparison(ways, plan.histogram.tokens)],
        ],
        caption="Each bar is a batch, in the colour of its bucket. A <b>token budget</b> (the dashed line) "
        "limits a batch's cells: its rows × its longest text. Memory is for one layer's output, at "
        f"{HIDDEN} numbers of {BYTES} bytes for each cell.{hint}{sample}",
        warning=f"{counted(alone, 'text is', 'texts are')} longer than the budget. Such a text makes a batch "
        "by itself, which is over the budget. A maximum length would prevent that." * (alone > 0),
        table=lambda: stacked(
            "batching",
            {
                name: {"rows": each.rows, "longest": each.widths, "cells": each.cells}
                for name, each in ways.items()
            },
        ),
    )


def cell_bars(title: str, plan: BucketPlan, shapes: BatchShapes, limit: int, top: int, steps: int) -> Plot:
    """A bar for each batch in its bucket's colour, and a line at `limit`, on axes up to `top` and `steps`."""
    shown = np.union1d(spread(shapes.steps, MOST_BARS), [shapes.cells.argmax()])
    traces: list[dict[str, Any]] = [
        {
            "type": "bar",
            "x": shown[mine] + 1,
            "y": shapes.cells[shown[mine]],
            "width": 0.8 * max(shapes.steps / MOST_BARS, 1),
            "customdata": shapes.rows[shown[mine]],
            "marker": {"color": COLOURS[number], "line": {"width": 0}},
            "hovertemplate": "step %{x:,}: %{y:,} cells in %{customdata:,} rows<extra></extra>",
        }
        for number, mine in by_colour(colour_of(plan, shapes.widths[shown]))
    ]
    line = {"color": INK, "dash": "dash", "width": 1.5}
    traces.append({"x": [0, steps + 1], "y": [limit] * 2, "mode": "lines", "line": line, "hoverinfo": "skip"})
    layout = {
        "xaxis": {"title": {"text": "step"}, "range": [0, steps + 1], "showgrid": False, "zeroline": False},
        "yaxis": {"title": {"text": "cells in the batch"}, "range": [0, 1.05 * top], "tickformat": ",d"},
        "barmode": "overlay",
        "showlegend": False,
    }
    return Plot(title, "The cells in each batch of one epoch, in the order of training.", traces, layout)


def _comparison(ways: dict[str, BatchShapes], tokens: int) -> Markup:
    def facts(shapes: BatchShapes) -> list[str]:
        peak, cells = shapes.cells.argmax(), int(shapes.cells.sum())
        return [
            f"{shapes.rows[peak]:,} × {shapes.widths[peak]:,}",
            f"{format_number(shapes.largest * HIDDEN * BYTES / 1e6)} MB",
            f"{shapes.steps:,}",
            percent(share_of_padding(tokens, cells)),
        ]

    number = {"class": "number"}
    header = [Cell(name, number) for name in ("Largest batch", "Its memory", "Steps", "Padding")]
    rows: list[list[str | Cell]] = [
        [name, *(Cell(fact, number) for fact in facts(shapes))] for name, shapes in ways.items()
    ]
    alt = "The largest batch, its memory, the steps and the padding, in both ways."
    return Markup("Compared", alt, table(["", *header], rows), heading=False, height=90)
