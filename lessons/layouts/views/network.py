"""The whole text CNN: several widths side by side, every layer's shape, and why CNN1D equals CNN2D."""

from collections.abc import Iterable, Sequence

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.table import Cell, table
from looplab.lessons.kit.text import counted, format_number
from looplab.lessons.layouts.batch import (
    chosen_layout,
    chosen_widths,
    classifier,
    followed_row,
    make_batch,
    run_kernel,
)
from looplab.lessons.layouts.controls import BIAS, FILTERS, PADDING, SENTENCE, STRIDE
from looplab.lessons.layouts.model.layouts import CNN1D, RNN, TALL, WIDE, Layout, in_order
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.model.text_cnn import KernelScan, LayerSummary, feature_maps
from looplab.lessons.layouts.views import cells, notes

MOST_FILTERS, MOST_WINDOWS = 3, 5  # that are drawn
NUMBER = {"class": "number"}


def network(settings: Settings) -> Scene:
    batch, layout, widths = make_batch(settings), chosen_layout(settings), chosen_widths(settings)
    scans = [run_kernel(batch, settings, layout, width) for width in widths]
    stack = classifier(batch, settings)
    total, dense = sum(layer.parameters for layer in stack), stack[-1].parameters
    summary = (
        f"The {'convolution has' if len(widths) == 1 else 'convolutions have'} {total - dense:,} weights and "
        f"biases, and the whole network has {total:,}. With {counted(len(widths), 'kernel width')} and "
        f"{counted(settings[FILTERS], 'filter')} for each, a sentence of any length becomes "
        f"{counted(stack[-2].output[1], 'number')}."
    )
    sizes, nouns = scans[0].maps.shape, ("filters", "windows")
    note = "Each row is a filter, and each column is a window. "
    note += "The mask leaves out the striped cells. " * _has_stripes(scans)
    note += notes.zero_fill(batch, settings, widths)
    note += notes.last_instead(settings, SENTENCE, followed_row(batch, settings))
    note += notes.left_out(sizes, (MOST_FILTERS, MOST_WINDOWS), nouns) + notes.vectors_note(batch.texts)
    return Scene(
        summary,
        [
            [_diagram(batch, settings, scans), _table(batch, layout, stack)],
            [_alike(batch, settings, scans[0].kernel)],
        ],
        caption="The RNN format has the same shape as CNN1D, so these are CNN1D's layers. " * (layout is RNN)
        + note,
        table=lambda: {
            "layer": [layer.name for layer in stack],
            "output": [layer.output for layer in stack],
            "parameters": [layer.parameters for layer in stack],
        },
    )


def _has_stripes(scans: list[KernelScan]) -> bool:
    """Whether any window that is drawn reaches the batch's padding."""
    return any(scan.own < min(scan.maps.shape[1], MOST_WINDOWS) for scan in scans)


def _diagram(batch: SentenceBatch, settings: Settings, scans: list[KernelScan]) -> Markup:
    branches, joined = [], []
    more = "<span>…</span>" * (settings[FILTERS] > MOST_FILTERS)
    for branch, scan in enumerate(scans):
        maps = scan.maps[:MOST_FILTERS, :MOST_WINDOWS]
        winners = scan.masked_winners[:MOST_FILTERS].tolist()
        grid = "".join(
            f'<i class="{"pad" * (window >= scan.own)}{" won" * (window == winners[each])}" '
            f'data-link="n{branch}-{each}-{window}">{cells.number(value)}</i>'
            for each, values in enumerate(maps.tolist())
            for window, value in enumerate(values)
        )
        pooled = "".join(
            f'<i class="won" data-link="n{branch}-{each}-{winners[each]}">{cells.number(value)}</i>'
            for each, value in enumerate(scan.masked[:MOST_FILTERS].tolist())
        )
        branches.append(
            f'<div class="branch {cells.colour(branch)}"><b>width {scan.kernel.shape[2]}</b>'
            f'<div style="--columns:{maps.shape[1]}">{grid}</div></div>'
        )
        joined.append(f'<div class="{cells.colour(branch)}">{pooled}{more}</div>')
    html = (
        f"{cells.sentence_menu(batch, followed_row(batch, settings))}<div "
        f'class="abreast">{"".join(branches)}</div>'
        f"<p><small>↓ the max-pool keeps each row's largest {'unstriped ' * _has_stripes(scans)}number"
        "</small></p>"
        f'<div class="abreast joined">{"".join(joined)}</div>'
        f"<p><small>↓ a dense layer gives a score for each of {batch.texts.outputs:,} classes</small></p>"
    )
    wide = sum(3 * max(min(scan.maps.shape[1], MOST_WINDOWS), 3) + 1.2 for scan in scans[:3])
    alt = "The feature maps of each kernel width, and the pooled numbers that they pass on."
    return cells.panel(
        "Feature maps", alt, html, (wide + 1, 16), "network", height=250, width=1.15, on_click=cells.follow
    )


def _table(batch: SentenceBatch, layout: Layout, stack: list[LayerSummary]) -> Markup:
    rows: list[list[str | Cell]] = [
        [layer.name, cells.shape(layer.output), Cell(_parameter_sum(layer), NUMBER)]
        for layer in [LayerSummary("Input", in_order(layout.axes, *batch.padded.shape)), *stack]
    ]
    html = _styled_table(["Layer", "Output", Cell("Weights + biases", NUMBER)], rows)
    return Markup("Layers", "Every layer's output shape and parameter count.", html, heading=False)


def _parameter_sum(layer: LayerSummary) -> str:
    if not layer.weights:
        return ""
    return f"{'×'.join(map(str, layer.weights))} + {layer.weights[0]} = <strong>{layer.parameters:,}</strong>"


def _styled_table(header: Sequence[str | Cell], rows: Iterable[Sequence[str | Cell]]) -> str:
    return cells.styles_of("network") + table(header, rows, {"class": "lay layers"}, named_rows=False)


def _alike(batch: SentenceBatch, settings: Settings, kernel: Floats) -> Markup:
    """The first filter of one kernel, through the 1-D layer and through the 2-D layer both ways up."""
    row, (filters, size, width) = followed_row(batch, settings), kernel.shape
    sentence, length = batch.padded[row : row + 1].astype(np.float64), batch.lengths[row : row + 1]
    numbers = settings[BIAS], settings[STRIDE], settings[PADDING]
    maps = {
        layout: feature_maps(sentence, length, layout, kernel[:1], *numbers)[0, 0]
        for layout in (CNN1D, TALL, WIDE)
    }
    rows: list[list[str | Cell]] = [
        [
            cells.NAMES[layout],
            cells.shape(in_order(layout.axes, filters, width, size)),
            cells.shape(map(cells.number, scores[:MOST_WINDOWS].tolist())),
            Cell(format_number(float(np.abs(scores - maps[CNN1D]).max()), 1), NUMBER),
        ]
        for layout, scores in maps.items()
    ]
    claim = "1-D and 2-D layers give the same result"
    html = _styled_table(
        [claim, "Kernel's shape", "Filter 0, before the ReLU", Cell("Difference", NUMBER)], rows
    )
    return Markup("CNN1D = CNN2D", "One kernel's results from the 1-D and 2-D layers.", html, heading=False)
