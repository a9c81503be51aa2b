"""The regression's rows, one step's batch and the fitted line, above the gradients that batches give.

To keep the scene small, the browser gets only the weights and the batch's points for each step. From those,
batch_diagram.css computes where the errors end, and where the other batches' gradients are.
"""

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.adam.controls.surface import BATCH_SIZE
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.regression import RARE_ROWS, ROWS, Rows, batches, gradient, rows
from looplab.lessons.adam.views.drawn_run import ADAM
from looplab.lessons.adam.views.slider_notes import note
from looplab.lessons.kit.declare.scene import Frames, Markup, slot
from looplab.lessons.kit.stage.palette import BLUE, GREY, INK, PAPER, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import counted

BATCH = BLUE
WIDTH, CHART_HEIGHT, AXIS_Y = 400, 232, 344  # AXIS_Y is the height of the gradients' axis
HALF_AXIS = 185
# A point's x and y take one byte each. x counts columns of 1.5 px, and column 0 is left of the chart.
PIXELS_PER_X, COLUMN, MIDDLE_COLUMN = 72, 1.5, 140
OTHER_BATCHES = 40
LARGEST = 1e9  # Larger weights look the same, and would overflow in CSS.


def batch_diagram(land: Landscape, run: Trajectory) -> Markup:
    """Frame t has the weights after t steps, and the batch that gives the next step its gradient."""
    data, weights = rows(land.scatter), run.weights[run.good]
    chosen = batches(land.batch_size, len(weights), land.seed)
    scale = np.maximum(np.abs(weights).max(axis=1) / LARGEST, 1)
    weights = weights / scale[:, None]
    # A run that diverges is drawn scaled down, so the numbers that it prints are sent too.
    printed = "true-" * bool(scale.max() > 1)
    chart, points = _chart(data, chosen, printed)
    axis, numbers = _gradient_axis(data, weights, chosen, land, printed)
    numbers |= {"w1": weights[:, 0], "w2": weights[:, 1]}
    numbers |= {printed + name: numbers[name] * scale for name in ("w1", "w2", "own", "whole")}
    return Markup(
        "The data",
        "The rows of data, with this step's batch marked, and the fitted line. Under them, the gradient of "
        "this batch stands among those of other batches, and beside the gradient of all rows.",
        f'{styles_beside(__file__)}<svg class="batch" viewBox="0 0 {WIDTH} 396" data-set="--w1:w1 --w2:w2">'
        f"{chart}{axis}</svg>",
        values={**numbers, **points},
        stretch=True,
        width=0.9,
        height=240,
        heading=False,
        for_control=BATCH_SIZE.key,
    )


def batch_note(land: Landscape) -> Markup:
    words = (
        f"Each step uses a <b>batch</b> of {counted(land.batch_size, 'random row')}. Its gradient differs "
        "from that of all rows. This difference is the <b>gradient noise</b>."
        if land.batch_size < ROWS
        else f"Each step uses all {ROWS} rows, so the <b>batch</b> adds no noise to the gradient."
    )
    return note(BATCH_SIZE.key, "the batch size", words)


def _text(x: float, y: float, words: str, colour: str, more: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" fill="{colour}" {more}>{words}</text>'


def _points(data: Rows, chosen: Ints, per_y: float) -> tuple[str, dict[str, Frames]]:
    """Every row, and a mark with an error for each row of the batch. A rare row is its own mark."""
    columns = (data.features[:, 0] * PIXELS_PER_X / COLUMN).round().astype(int) + MIDDLE_COLUMN
    heights = (CHART_HEIGHT / 2 - data.targets * per_y).round().astype(int)
    dots = "".join(
        f"M{(x - MIDDLE_COLUMN) * COLUMN:g} {y - CHART_HEIGHT // 2}h0"
        for x, y in zip(columns[RARE_ROWS:].tolist(), heights[RARE_ROWS:].tolist(), strict=True)
    )
    html = f'<path class="all-rows" d="{dots}"/>'
    for row in range(RARE_ROWS):
        frames = " ".join(map(str, np.flatnonzero((chosen == row).any(axis=1)).tolist()))
        html += (
            f"<g class='mark' data-frames='{frames}' style='--x:{columns[row]};--y:{heights[row]};--b:1'>"
            "<line y2='1'/><path d='M0 -5l5 5 -5 5 -5 -5z'/></g>"
        )
    columns[:RARE_ROWS] = 0
    values: dict[str, Frames] = {}
    for k, each in enumerate((chosen[:1] if chosen.shape[1] == ROWS else chosen).T):
        html += f"<g class='mark now' data-set='--x:x{k} --y:y{k}'><line y2='1'/><circle r='3'/></g>"
        values |= {f"x{k}": columns[each], f"y{k}": heights[each]}
    return html, values


def _chart(data: Rows, chosen: Ints, printed: str) -> tuple[str, dict[str, Frames]]:
    """Its origin is in its middle. In the CSS, --k is the ratio of the scale of y to that of x."""
    top = int(np.ceil(np.abs(data.targets).max() + 0.2))
    per_y, half = CHART_HEIGHT / 2 / top, WIDTH / 2
    points, values = _points(data, chosen, per_y)
    line = f'd="M{-half} 0H{half}" stroke="{ADAM}"'
    ticks = "".join(_text(x * PIXELS_PER_X, 17, f"{x}".replace("-", "−"), GREY) for x in (-2, 2))
    ticks += "".join(_text(-6, 5 - y * per_y, f"{y}".replace("-", "−"), GREY, 'class="end"') for y in (-3, 3))
    w1, w2 = (slot(printed + name, ".2f", tag="tspan") for name in ("w1", "w2"))
    return (
        _text(0, 16, f"━ fitted line: y = {w1} · x", ADAM, 'class="start value"')
        + _text(WIDTH, 16, "● the batch, with errors", BATCH, 'class="end"')
        + _text(0, 36, f"┅ for a rare row ◆, add {w2}", ADAM, 'class="start"')
        + f'<svg y="44" width="{WIDTH}" height="{CHART_HEIGHT}"><g transform="translate({half} '
        f'{CHART_HEIGHT / 2})" style="--k:{per_y / PIXELS_PER_X:.5f};--per-y:{per_y:.3f}">'
        f'<path d="M{-half} 0H{half}M0 {-half}V{half}" stroke="{tint(GREY, 0.4)}"/>{ticks}'
        + _text(half - 2, 17, "x", GREY, 'class="end"')
        + _text(8, 12 - CHART_HEIGHT / 2, "y", GREY, 'class="start"')
        + f'<path class="fitted" {line} stroke-width="2.5" data-part="line"/>'
        f'<path class="fitted" style="--b:1" {line} stroke-dasharray="5 4"/>'
        f"{points}</g></svg>"
    ), values


def _gradient_axis(
    data: Rows, weights: Floats, chosen: Ints, land: Landscape, printed: str
) -> tuple[str, dict[str, Floats]]:
    """The gradient of w₁ along one axis. Its scale follows the single rows, not the batch size."""
    of_rows = gradient(weights[:, :1], weights[:, 1:], data.products.T)[0]  # [frames, ROWS]
    whole, own = of_rows.mean(axis=1), np.take_along_axis(of_rows, chosen, axis=1).mean(axis=1)
    unit = HALF_AXIS / (1.6 * np.sqrt((of_rows**2).mean(axis=1)))
    values = {"unit": unit, "whole": whole, "own": own}
    others = data.products[batches(land.batch_size, OTHER_BATCHES, land.seed + 100)].mean(axis=1)
    dots = "".join(
        f"<circle class='at' r='3' cy='{k % 5 * 4 - 8}' "
        f"style='--aa:{aa:.5f};--ab:{ab:.5f};--at:{a_target:.5f}'/>"
        for k, (aa, ab, _, a_target, _) in enumerate(others.tolist())
    )
    own_text, whole_text = (slot(printed + name, ".2g", tag="tspan") for name in ("own", "whole"))
    return (
        _text(0, AXIS_Y - 44, "The gradient of w₁", INK, 'class="start value"')
        + _text(WIDTH, AXIS_Y - 44, f"• {OTHER_BATCHES} other batches", GREY, 'class="end"')
        + f'<g transform="translate({WIDTH / 2} {AXIS_Y})" data-set="--unit:unit" data-part="gradient">'
        f'<path d="M{-HALF_AXIS} 0H{HALF_AXIS}M0 0v14" stroke="{GREY}"/>{_text(0, 28, "0", GREY)}'
        f'<g class="others">{dots}</g>'
        f'<line y1="-13" y2="15" stroke="{INK}" stroke-width="2" class="at" data-set="--g:whole"/>'
        f'<circle r="7" fill="{BATCH}" stroke="{PAPER}" class="at" data-set="--g:own"/>'
        + _text(0, -20, f"this batch: {own_text}", BATCH, 'class="value at" data-set="--g:own"')
        + _text(0, 46, f"all {ROWS} rows: {whole_text}", INK, 'class="value at" data-set="--g:whole"')
        + "</g>"
    ), values
