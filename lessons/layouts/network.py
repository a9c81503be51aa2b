"""The whole text CNN: several widths side by side, every layer's shape, and why CNN1D equals CNN2D."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import format_number
from looplab.lessons.layouts import cells
from looplab.lessons.layouts.batch import Batch, chosen_layout, chosen_widths, make_batch, run_kernel
from looplab.lessons.layouts.controls import BIAS, FILTERS, PADDING, STRIDE
from looplab.lessons.layouts.model.layouts import CNN1D, RNN, TALL, WIDE, Layout, in_order
from looplab.lessons.layouts.model.text_cnn import Layer, Scan, feature_maps, layers

MOST_FILTERS, MOST_WINDOWS = 3, 5  # that are drawn


def classifier(batch: Batch, settings: Settings) -> list[Layer]:
    """The layers for the chosen format. An RNN's tensor has the shape that CNN1D's layers take."""
    numbers = settings[FILTERS], settings[STRIDE], settings[PADDING], batch.texts.outputs
    return layers(batch.padded.shape, chosen_layout(settings), chosen_widths(settings), *numbers)


def network(settings: Settings) -> Scene:
    batch, layout, widths = make_batch(settings), chosen_layout(settings), chosen_widths(settings)
    scans = [run_kernel(batch, settings, layout, width) for width in widths]
    stack = classifier(batch, settings)
    summary = (
        f"{cells.count(len(widths), 'width')} × {cells.count(settings[FILTERS], 'filter')} turn a sentence "
        f"of any length into {cells.count(stack[-2].output[1], 'number')}. The whole classifier has "
        f"{sum(layer.parameters for layer in stack):,} parameters."
    )
    sizes, nouns = scans[0].maps.shape, ("filters", "windows")
    note = "In a map, a row is a filter and a column is a window; the mask rules out hatched ones. "
    note += cells.left_out(sizes, (MOST_FILTERS, MOST_WINDOWS), nouns) + cells.vectors_note(batch.texts)
    return Scene(
        summary,
        [
            [_diagram(batch, settings, scans), _table(batch, layout, stack)],
            [_alike(batch, settings, scans[0].kernel)],
        ],
        caption="An RNN's tensor has CNN1D's shape, so these are CNN1D's layers. " * (layout is RNN) + note,
    )


def _diagram(batch: Batch, settings: Settings, scans: list[Scan]) -> Markup:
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
        f"{cells.sentence_menu(batch, batch.followed(settings))}<div "
        f'class="abreast">{"".join(branches)}</div>'
        "<p><small>↓ the largest of each row's own windows, joined end to end</small></p>"
        f'<div class="abreast joined">{"".join(joined)}</div>'
        f"<p><small>↓ a dense layer gives a score for each of {batch.texts.outputs:,} classes</small></p>"
    )
    wide = sum(3 * max(min(scan.maps.shape[1], MOST_WINDOWS), 3) + 1.2 for scan in scans[:3])
    alt = "The feature maps of each kernel width, and the pooled numbers that they pass on."
    return cells.panel(
        "Feature maps", alt, html, (wide + 1, 16), "network", height=250, width=1.15, on_click=cells.follow
    )


def _table(batch: Batch, layout: Layout, stack: list[Layer]) -> Markup:
    lines = [
        f"<tr><td>{layer.name}</td><td>{cells.shape(layer.output)}</td><td class=number>"
        + (
            f"{'×'.join(map(str, layer.weights))} + {layer.weights[0]} = "
            f"<strong>{layer.parameters:,}</strong>"
            if layer.weights
            else ""
        )
        + "</td></tr>"
        for layer in [Layer("Input", in_order(layout.axes, *batch.padded.shape)), *stack]
    ]
    head = "<tr><th>Layer</th><th>Output</th><th class=number>Weights + biases</th></tr>"
    html = cells.styled(f'<table class="lay layers">{head}{"".join(lines)}</table>', "network")
    return Markup("Layers", "Every layer's output shape and parameter count.", html, heading=False)


def _alike(batch: Batch, settings: Settings, kernel: Floats) -> Markup:
    """The first filter of one kernel, through the 1-D layer and through the 2-D layer both ways up."""
    row, (filters, size, width) = batch.followed(settings), kernel.shape
    sentence, length = batch.padded[row : row + 1].astype(np.float64), batch.lengths[row : row + 1]
    numbers = settings[BIAS], settings[STRIDE], settings[PADDING]
    maps = {
        layout: feature_maps(sentence, length, layout, kernel[:1], *numbers)[0, 0]
        for layout in (CNN1D, TALL, WIDE)
    }
    lines = "".join(
        f"<tr><td>{cells.NAMES[layout]}</td>"
        f"<td>{cells.shape(in_order(layout.axes, filters, width, size))}</td>"
        f"<td>{cells.shape(map(cells.number, scores[:MOST_WINDOWS].tolist()))}</td>"
        f"<td class=number>{format_number(float(np.abs(scores - maps[CNN1D]).max()), 1)}</td></tr>"
        for layout, scores in maps.items()
    )
    head = (
        "<tr><th>A 2-D kernel as wide as the vector is a 1-D kernel</th><th>Kernel</th>"
        "<th>Filter 0, before the ReLU</th><th class=number>Apart by</th></tr>"
    )
    html = cells.styled(f'<table class="lay layers">{head}{lines}</table>', "network")
    return Markup("CNN1D = CNN2D", "One kernel's results from the 1-D and 2-D layers.", html, heading=False)
