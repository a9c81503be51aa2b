"""Frames a second in Chromium while the stage plays and is dragged, beside an empty page's.

Playback runs at 4×, where every frame of the screen needs a new picture.
"""

import statistics
import sys

from playwright.sync_api import Page

from benchmarks.measure import report
from benchmarks.serving import chromium, serve

ROUNDS = 3

# Counts animation frames for two seconds, calling `each` on every one.
_LOOP = """(each) => new Promise((done) => {
  let frames = 0, began;
  const tick = (now) => {
    began ??= now;
    if (now - began >= 2000) return done((1000 * frames) / (now - began));
    each(frames++);
    requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
})"""
EMPTY = f"() => ({_LOOP})(() => {{}})"
_PLAY = f"""async () => {{
  const play = document.querySelector(".stage .play");
  document.querySelector(".stage .player select").value = 4;
  const rate = await ({_LOOP})(() => play.ariaLabel === "Play" && play.click());
  if (play.ariaLabel === "Pause") play.click();
  return rate;
}}"""
# A hand that goes to and fro, and reaches a new value on every frame.
_DRAG = f"""() => {{
  const range = document.querySelector(".stage .player input"), last = Number(range.max);
  return ({_LOOP})((frame) => {{
    range.value = Math.abs((frame % (2 * last)) - last);
    range.dispatchEvent(new Event("input"));
  }});
}}"""

CASES = [
    ("playback", "adam?view=path", _PLAY),
    ("dragging", "adam?view=path", _DRAG),
    ("playback, inside a step", "adam?view=inside", _PLAY),
    ("playback, settings map", "adam?view=map", _PLAY),
    ("playback, four optimizers", "adam?view=compare", _PLAY),
    ("playback, the LSTM cell", "activations?view=cell", _PLAY),
    ("playback, into buckets", "buckets", _PLAY),
    ("playback, into buckets, batches of 32", "buckets?batch_size=32", _PLAY),
    ("playback, 3-D", "adam?look=3d", _PLAY),
]


def side_by_side(page: Page, url: str, action: str) -> tuple[float, float]:
    """The median frames a second of `action` at `url`, and of an empty page, in turns."""
    ours, empty = [], []
    for _ in range(ROUNDS):
        page.goto("about:blank")
        empty.append(page.evaluate(EMPTY))
        page.goto(url)
        page.locator(".stage[data-drawn]").wait_for(timeout=120_000)
        page.evaluate(action)  # the browser compiles its scripts as they first run
        ours.append(page.evaluate(action))
    return statistics.median(ours), statistics.median(empty)


def main() -> bool:
    met = []
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        for name, query, action in CASES:
            ours, empty = side_by_side(page, f"{server.url}/{query}", action)
            # Without a graphics card, 3-D measures the software renderer rather than the page.
            least = None if "3d" in query else 0.8
            met.append(
                report(f"{name}: {ours:.0f} frames a second, of {empty:.0f}", ours / empty, least=least)
            )
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
