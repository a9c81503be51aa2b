"""One kernel slides over one sentence: its window, the products, the feature maps and the max-pool."""

from looplab.lessons.kit.declare.downloads import stacked
from looplab.lessons.kit.declare.scene import Markup, Scene, Scrubber
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.text import counted
from looplab.lessons.layouts.batch import followed_row, make_batch, run_kernel
from looplab.lessons.layouts.controls import BIAS, FILTER, PADDING, SENTENCE, STRIDE, WIDTH
from looplab.lessons.layouts.model.layouts import CNN1D
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.model.text_cnn import KernelScan, windows_of
from looplab.lessons.layouts.views import cells, notes, products

COLUMNS, FILTERS = 14, 4  # that are drawn


def kernel(settings: Settings) -> Scene:
    batch, width = make_batch(settings), settings[WIDTH]
    scan = run_kernel(batch, settings, CNN1D, width)
    filters, windows = scan.maps.shape
    followed = min(settings[FILTER], filters - 1)
    shown = int((scan.starts - scan.starts[0] + width <= COLUMNS).sum())
    sizes, nouns = (windows, batch.padded.shape[2], filters), ("windows", "numbers", "filters")
    row = followed_row(batch, settings)
    in_windows = windows_of(batch.padded[row], scan.starts[:shown], width)
    work = products.worked(in_windows, scan.kernel[followed].T, settings[BIAS])
    words = [
        [_name(batch, row, step, settings[PADDING]) for step in range(start, start + width)]
        for start in scan.starts[:shown].tolist()
    ]
    return Scene(
        notes.zero_fill(batch, settings, [width]) + _summary(scan, len(batch.words) > 1),
        [[_slide(batch, scan, settings, followed, shown), products.products(work, words, row, followed)]],
        scrubber=Scrubber(
            "Window",
            range(shown),
            start=min(int(scan.unmasked_winners[followed]), shown - 1),
            seconds=1.1 * shown,
        ),
        caption=products.sums(work)
        + "“!” marks a window with padding that wins the max-pool. " * bool(scan.changed)
        + notes.last_instead(settings, SENTENCE, row)
        + notes.last_instead(settings, FILTER, followed)
        + notes.left_out(sizes, (shown, cells.NUMBERS, FILTERS), nouns)
        + notes.vectors_note(batch.texts),
        table=lambda: stacked(
            "filter",
            {
                f: {"start": scan.starts, "score": scan.scores[f], "after_relu": scan.maps[f]}
                for f in range(filters)
            },
        ),
    )


def _summary(scan: KernelScan, batched: bool) -> str:
    filters, windows = scan.maps.shape
    has = f"The kernel has {counted(windows, 'window')}"
    if scan.own == windows:
        return f"{has}." + " The batch's padding adds none, so the mask changes nothing." * batched
    pools = "the max-pool" if filters == 1 else f"the max-pool of {scan.changed} of the {filters} filters"
    outcome = f"padding changes {pools}" if scan.changed else "the max-pool would be the same this time"
    return f"{has}, and the batch's padding adds {windows - scan.own:,} of them. Without the mask, {outcome}."


def _name(batch: SentenceBatch, row: int, step: int, padding: int) -> str:
    """What heads a column: its word, or the kind of zeros that it holds."""
    steps = batch.padded.shape[1]
    if 0 <= step < steps:
        return cells.name(batch, row, step, 7)
    return "fill" if step >= steps + padding else "edge"


def _slide(batch: SentenceBatch, scan: KernelScan, settings: Settings, followed: int, shown: int) -> Markup:
    row, width, padding = followed_row(batch, settings), settings[WIDTH], settings[PADDING]
    _, steps, size = batch.padded.shape
    indices, more = min(size, cells.NUMBERS), size > cells.NUMBERS
    columns = range(-padding, max(steps + padding, width - padding))[:COLUMNS]
    strips = "".join(
        f"<div {cells.marks(batch, row, step, 'word')}><b>{_name(batch, row, step, padding)}</b>"
        f"{cells.numbers(batch.padded[row, step, :indices].tolist(), more)}</div>"
        if 0 <= step < steps
        else f'<div class="word pad"><b>{_name(batch, row, step, padding)}</b>'
        f"{cells.numbers([0] * indices, more)}</div>"
        for step in columns
    )
    drawn = sorted({*range(min(len(scan.maps), FILTERS) - (followed >= FILTERS)), followed})
    maps = "".join(_map(scan, each, shown, each == followed) for each in drawn)
    striped = " The mask leaves out its striped cells." * (scan.own < shown)
    html = (
        f'{cells.sentence_menu(batch, row)}<div class="track" data-set="--at:at" '
        f'style="--width:{width};--stride:{settings[STRIDE]};--columns:{len(columns)}">'
        f'<div class="across sentence">{strips}<div class="window"></div></div>'
        f'<div class="funnel"><div></div><small>max-pool</small></div>'
        '<div class="map"><span></span><div></div><small>no '
        f"mask</small><small>mask</small></div>{maps}</div>"
        f"<p><small>Each row is a feature map.{striped}</small></p>"
    )

    def clicked(value: str) -> Changes:
        return {FILTER: value.removeprefix("filter")} if value.startswith("filter") else cells.follow(value)

    return cells.panel(
        "The kernel",
        "The sentence with the kernel's window on it. Below are the feature maps and their max-pools.",
        html,
        (max(3.4 * len(columns) + 13, 28), cells.LINE * (indices + more + 1) + 2 * len(drawn) + 8.5),
        "kernel",
        width=1.9,
        values={"at": (scan.starts[:shown] + padding).tolist()},
        on_click=clicked,
    )


def _map(scan: KernelScan, each: int, shown: int, followed: bool) -> str:
    """One filter's feature map and both of its pools. A pool and the window that won it light together."""
    masked, unmasked = int(scan.masked_winners[each]), int(scan.unmasked_winners[each])
    with_mask, without = cells.number(scan.masked[each]), cells.number(scan.unmasked[each])
    fooled = " fooled" * bool(scan.unmasked[each] > scan.masked[each])
    windows = "".join(
        f'<i class="{"pad" * (window >= scan.own)}{" won" * (window == masked)}'
        f'{fooled * (window == unmasked)}" '
        f'data-link="m{each}-{window}" data-frames="{window}">{cells.number(value)}</i>'
        for window, value in enumerate(scan.maps[each, :shown].tolist())
    )
    return (
        f'<div class="map c3{" followed" * followed}"><button data-click="filter{each}" '
        f'aria-pressed="{str(followed).lower()}">filter {each}</button><div>{windows}</div>'
        f'<i class="pool won{fooled}" data-link="m{each}-{unmasked}">{without}</i>'
        f'<i class="pool won" data-link="m{each}-{masked}">{with_mask}</i></div>'
    )
