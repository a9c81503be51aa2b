"""Packing: a few typical texts in rows of one length, with what that saves and what it costs."""

import numpy as np

from looplab.engine.batching.packing import packed_cells
from looplab.lessons.buckets.controls import ROW_LENGTH
from looplab.lessons.buckets.model.packed_texts import PackedPieces, PackingCosts, packing_costs
from looplab.lessons.buckets.model.typical_sample import Sample
from looplab.lessons.buckets.views.colours import COLOURS
from looplab.lessons.buckets.views.drawn_texts import DrawnTexts
from looplab.lessons.buckets.views.moving_rows import texts_moved
from looplab.lessons.buckets.views.packed_rows import MOST_ROWS, drawn_pieces, packed_rows, text_colours
from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import counted, percent

METHODS = ("Random batches", "Buckets", "Packing")


def packing(settings: Settings) -> Scene:
    drawn, row_length = DrawnTexts.of(settings, few=True), settings[ROW_LENGTH]
    plan, sample = drawn.plan, drawn.sample
    costs, pieces = packing_costs(drawn.lengths, row_length, plan.seed), drawn_pieces(sample, row_length)
    shares = [*plan.costs().padding.tolist(), costs.padding]
    at_random, in_buckets, packed = map(percent, shares)
    summary = (
        f"Packing leaves {packed} padding, buckets leave {in_buckets}, and random batches {at_random}. "
        f"But packing cuts {percent(costs.cut)} of the texts, and lets {percent(costs.see_another)} of the "
        f"{plan.unit}s see another text."
    )
    key = "Only the last packed row has <b>padding</b>. A line marks where two texts meet."
    if packed_cells(int(sample.lengths.sum()), row_length) > MOST_ROWS * row_length:
        key += f" Only the first {MOST_ROWS} packed rows are drawn."
    html = (
        f"{styles_beside(__file__)}<div class=packing>{_saving(shares, plan.histogram.texts)}"
        f"{_cost(costs, plan.unit)}{_attention(sample, pieces, plan.unit)}</div>"
    )
    alt = "Bars for the padding with each method, and what each token of one packed row can see."
    balance = Markup("Saving and cost", alt, html, stretch=True, heading=False, height=380)
    return Scene(
        summary,
        [[packed_rows(sample, pieces, row_length, plan.unit), balance]],
        scrubber=texts_moved(sample),
        caption=drawn.caption(key),
        warning=drawn.warning,
        table=lambda: {
            "method": METHODS,
            "padding": shares,
            "texts_cut": [0, 0, costs.cut],
            "tokens_that_see_another_text": [0, 0, costs.see_another],
        },
    )


def _saving(shares: list[float], texts: int) -> str:
    bars = "".join(
        f"<p class=method style=--share:{share:.1%}>{name} <b>{percent(share)}</b></p>"
        for name, share in zip(METHODS, shares, strict=True)
    )
    return f'<div data-part="saving"><p class=title>Padding in {counted(texts, "text")}</p>{bars}</div>'


def _cost(costs: PackingCosts, unit: str) -> str:
    return (
        f'<div data-part="cost"><p class=title>What packing costs</p>'
        f"<p class=cost>Texts that are cut <b>{percent(costs.cut)}</b></p>"
        f"<p class=cost>{unit.capitalize()}s that see another text "
        f"<b>{percent(costs.see_another)}</b></p></div>"
    )


def _attention(sample: Sample, pieces: PackedPieces, unit: str) -> str:
    """Attention in the first row that has two texts. Line n is what token n sees: the row up to itself."""
    if not len(pieces.row):
        return ""
    row = int(pieces.row[np.argmax(pieces.column > 0)])
    mine = pieces.row == row
    size, own, others = int(pieces.length[mine].sum()), "", ""
    gap, strip = size / 40, size / 14  # The row itself is drawn along the left and the bottom.
    columns = (pieces.text, text_colours(sample)[pieces.text], pieces.column, pieces.length)
    for text, colour, start, length in zip(*(column[mine].tolist() for column in columns), strict=True):
        strips = f"M{-gap:g} {start}v{length}h{-strip:g}V{start}z"
        strips += f"M{start} {size + gap:g}h{length}v{strip:g}H{start}z"
        triangle = f"M{start} {start}v{length}h{length}z"
        own += f"<path data-link={text} fill={COLOURS[colour]} d='{triangle}{strips}'/>"
        others += f"M0 {start}h{start}v{length}H0z"
    stripes = (
        f"<pattern id=another-text patternUnits=userSpaceOnUse width={size} height={size / 24:g} "
        f"patternTransform=rotate(-45)><rect width={size} height={size / 80:g} /></pattern>"
    )
    box = f"{-gap - strip:g} 0 {size + gap + strip:g} {size + gap + strip:g}"
    return (
        f"<div class=sight data-part=\"sight\"><svg viewBox='{box}' "
        "preserveAspectRatio=xMinYMin aria-hidden=true>"
        f"{stripes}<path fill=url(#another-text) d='{others}'/>{own}</svg>"
        f"<p>Attention in row {row + 1}</p></div>"
        f"<p class=key>Each {unit} (left) sees the earlier ones (below). Stripes are another text.</p>"
    )
