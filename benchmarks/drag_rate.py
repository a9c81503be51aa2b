"""How often each lesson's first view is redrawn in Chromium while a slider is dragged."""

import math
import sys
import time

from playwright.sync_api import Page

from benchmarks.measure import report
from benchmarks.serving import chromium, serve
from benchmarks.visit import SLIDERS, STAGE, first_visit

SECONDS, LEAST = 5, 10
# On the sample sentences, large numbers of buckets all give one picture, which is not drawn again.
DRAGGED = SLIDERS | {"buckets": "batch_size"}


def redraws_a_second(page: Page, key: str) -> float:
    """The hand crosses most of the track three times a second, so that a short slider has new stops too."""
    track = page.locator(f".st-key-{key} [type=range]").bounding_box()
    assert track
    middle, y = track["x"] + track["width"] / 2, track["y"] + track["height"] / 2
    page.mouse.move(middle, y)
    page.mouse.down()
    before, start = int(page.evaluate(STAGE)), time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        turn = 2 / math.pi * math.asin(math.sin(3 * math.pi * elapsed))  # from −1 to 1, at an even speed
        page.mouse.move(middle + 0.4 * track["width"] * turn, y)
    redraws = int(page.evaluate(STAGE)) - before
    page.mouse.up()
    return redraws / SECONDS


def main() -> bool:
    met = []
    with serve() as app, chromium() as browser:
        for path, key in DRAGGED.items():
            page = first_visit(browser, f"{app.url}/{path}", STAGE)[0]
            met.append(
                report(
                    f"/{path}: redraws a second while {key} is dragged",
                    redraws_a_second(page, key),
                    least=LEAST,
                )
            )
            page.context.close()
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
