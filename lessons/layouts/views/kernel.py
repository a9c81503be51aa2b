"""One kernel slides over one sentence: its window, the products, the feature maps and the max-pool."""

from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.scene import Markup, Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.layouts.batch import followed_row, make_batch, run_kernel
from looplab.lessons.layouts.controls import BIAS, FILTER, PADDING, STRIDE, WIDTH
from looplab.lessons.layouts.model.layouts import CNN1D
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.model.text_cnn import KernelScan, multiply
from looplab.lessons.layouts.views import cells

COLUMNS, FILTERS = 14, 4  # that are drawn


def kernel(settings: Settings) -> Scene:
    batch, width = make_batch(settings), settings[WIDTH]
    scan = run_kernel(batch, settings, CNN1D, width)
    filters, windows = scan.maps.shape
    followed = min(settings[FILTER], filters - 1)
    shown = int((scan.starts - scan.starts[0] + width <= COLUMNS).sum())
    sizes, nouns = (windows, batch.padded.shape[2], filters), ("windows", "numbers", "filters")
    values = {"score": scan.scores[followed, :shown], "map": scan.maps[followed, :shown]}
    values["sum"] = values["score"] - settings[BIAS]
    sums = (
        f"The products add up to {slot('sum', '.2f')}. The bias of {cells.number(settings[BIAS])} makes "
        f"{slot('score', '.2f')}, and the ReLU, max(0, ·), gives <strong>{slot('map', '.2f')}</strong>. "
    )
    return Scene(
        _summary(scan),
        [[_slide(batch, scan, settings, followed, shown), _products(batch, scan, settings, followed, shown)]],
        scrubber=Scrubber(
            "Window",
            range(shown),
            start=min(int(scan.unmasked_winners[followed]), shown - 1),
            seconds=1.1 * shown,
        ),
        caption=sums
        + cells.left_out(sizes, (shown, cells.PLACES, FILTERS), nouns)
        + cells.vectors_note(batch.texts),
        values=values,
    )


def _summary(scan: KernelScan) -> str:
    filters, windows = scan.maps.shape
    fits = f"The kernel fits in {cells.count(windows, 'place')}"
    if scan.own == windows:
        return f"{fits}, all of them the sentence's own, so the mask changes nothing."
    pools = "the max-pool" if filters == 1 else f"the max-pool of {scan.changed} of the {filters} filters"
    outcome = f"padding wins {pools}" if scan.changed else "padding happens to win no max-pool"
    return (
        f"{fits}, {windows - scan.own:,} of them thanks to the batch's padding. Without the mask, {outcome}."
    )


def _slide(batch: SentenceBatch, scan: KernelScan, settings: Settings, followed: int, shown: int) -> Markup:
    row, width, padding = followed_row(batch, settings), settings[WIDTH], settings[PADDING]
    _, steps, size = batch.padded.shape
    places, more = min(size, cells.PLACES), size > cells.PLACES
    columns = range(-padding, max(steps + padding, width - padding))[:COLUMNS]
    strips = "".join(
        f"<div {cells.marks(batch, row, step, 'word')}><b>{cells.name(batch, row, step, 7)}</b>"
        f"{cells.numbers(batch.padded[row, step, :places].tolist(), more)}</div>"
        if 0 <= step < steps
        else f'<div class="word pad"><b>edge</b>{cells.numbers([0] * places, more)}</div>'
        for step in columns
    )
    drawn = sorted({*range(min(len(scan.maps), FILTERS) - (followed >= FILTERS)), followed})
    maps = "".join(_map(scan, each, shown, each == followed) for each in drawn)
    html = (
        f'{cells.sentence_menu(batch, row)}<div class="track" data-set="--at:at" '
        f'style="--width:{width};--stride:{settings[STRIDE]};--columns:{len(columns)}">'
        f'<div class="across sentence">{strips}<div class="window"></div></div>'
        f'<div class="funnel"><div></div><small>max-pool</small></div>'
        '<div class="map"><span></span><div></div><small>no '
        f"mask</small><small>mask</small></div>{maps}</div>"
        "<p><small>Each row is a feature map. The mask rules out its hatched windows.</small></p>"
    )

    def clicked(value: str) -> Changes:
        return {FILTER: value.removeprefix("filter")} if value.startswith("filter") else cells.follow(value)

    return cells.panel(
        "The kernel slides",
        "The sentence with the kernel's window on it. Below are the feature maps and their max-pools.",
        html,
        (max(3.4 * len(columns) + 13, 28), cells.LINE * (places + more + 1) + 2 * len(drawn) + 8.5),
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


def _products(
    batch: SentenceBatch, scan: KernelScan, settings: Settings, followed: int, shown: int
) -> Markup:
    row, weights = followed_row(batch, settings), scan.kernel[followed, : cells.PLACES]
    windows, products = multiply(batch.padded[row, :, : cells.PLACES], scan.starts[:shown], weights)
    more = batch.padded.shape[2] > cells.PLACES

    def grid(values: Floats, look: str, frame: int | None = None) -> str:
        only = "" if frame is None else f' data-frames="{frame}" data-only'
        strips = "".join(f'<div class="word">{cells.numbers(each, more)}</div>' for each in values.tolist())
        return f'<div class="across {look}"{only}>{strips}</div>'

    html = (
        "<p>the window</p>"
        + "".join(grid(window, cells.colour(row), frame) for frame, window in enumerate(windows))
        + f"<p>× the weights of filter {followed}</p>{grid(weights.T, 'c3')}<p>= the products</p>"
        + "".join(grid(each, "c5", frame) for frame, each in enumerate(products))
    )
    room = max(3.4 * weights.shape[1] + 1, 15), 3 * (cells.LINE * (len(weights) + more) + 2.1)
    alt = "The window's numbers, the filter's weights, and their products cell by cell."
    return cells.panel("The products", alt, html, room, "kernel")
