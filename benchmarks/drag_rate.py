"""How often each lesson's first view is redrawn in Chromium, in a drag over stops that nobody has seen.

Each crossing of the slider begins at new settings, so that neither the browser nor the server has its scenes.
"""

import sys
from dataclasses import dataclass

from playwright.sync_api import Page

from benchmarks.frame_rate import EMPTY
from benchmarks.measure import report
from benchmarks.serving import Server, chromium, serve
from benchmarks.visit import STAGE

CROSSINGS, ROUND_TRIP = 8, 100  # ms
SLOWEST_HAND = 45  # stops a second; above the targets, so that the hand does not limit the rate


@dataclass(frozen=True)
class Drag:
    key: str
    other: str  # a link key that differs for each crossing
    first: int
    link: str = ""


DRAGS = {
    "adam": Drag("lr", "seed", 1),
    "activations": Drag("probe", "seed", 1, "weights=counter&"),
    # On the sample sentences, large numbers of buckets all give one picture, which is not drawn again.
    "buckets": Drag("batch_size", "seed", 1, "corpus=samples&rule=equal_counts&num_buckets=4&"),
    "layouts": Drag("vector_size", "max_length", 20, "view=shapes&"),
    "pacing": Drag("work_ms", "seed", 1),
}
CONVOLUTION = "layouts", Drag("filters", "max_length", 40, "view=kernel&")  # not one of the five first views

# The hand rests on the slider for a moment, as a real one does, and then crosses at an even speed.
# The time runs until the figure of the last stop is drawn.
CROSS = """async ([key, speed]) => {
  const range = document.querySelector(`.st-key-${key} [type=range]`);
  const stage = document.querySelector(".stage");
  const [least, step] = [Number(range.min), Number(range.step)];
  const stops = Math.min(Math.round((range.max - least) / step), 60);
  const frame = () => new Promise(requestAnimationFrame);
  const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const moveTo = (stop) => {
    const before = range.value;
    range.value = least + stop * step;
    if (range.value !== before) range.dispatchEvent(new Event("input"));
  };
  range.dispatchEvent(new PointerEvent("pointerdown"));
  moveTo(0);
  await rest(400);
  const [drawn, start] = [Number(stage.dataset.drawn), performance.now()];
  let end = start;
  const redraws = new MutationObserver(() => (end = performance.now()));
  redraws.observe(stage, { attributeFilter: ["data-drawn"] });
  for (let stop = 0; stop < stops; await frame()) {
    moveTo((stop = Math.min(Math.floor(((performance.now() - start) / 1000) * speed), stops)));
  }
  const arrived = performance.now();
  await rest(600);
  redraws.disconnect();
  return [stage.dataset.drawn - drawn, (Math.max(end, arrived) - start) / 1000];
}"""


def redraws_a_second(page: Page, app: Server, path: str, drag: Drag, first: int) -> float:
    redraws, seconds = 0, 0.0
    page.goto(f"{app.url}/{path}?{drag.link}{drag.other}={first}")
    page.wait_for_function(f"({STAGE}) !== undefined")
    page.evaluate(CROSS, [drag.key, SLOWEST_HAND])  # the browser compiles its scripts as they first run
    for crossing in range(1, CROSSINGS):
        page.evaluate("dispatchEvent(new PointerEvent('pointerup'))")
        page.wait_for_url(f"**{drag.key}=*")
        # As Back does, which keeps the page and its compiled scripts.
        link = f"?{drag.link}{drag.other}={first + crossing}"
        page.evaluate(
            "(link) => (history.pushState({}, '', link), dispatchEvent(new Event('popstate')))", link
        )
        page.wait_for_timeout(800)
        count, time = page.evaluate(CROSS, [drag.key, SLOWEST_HAND])
        redraws, seconds = redraws + count, seconds + time
    return redraws / seconds


def main() -> bool:
    met, quick = [], 0
    with serve() as app, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        for delay, least in ((0, 1 / 3), (ROUND_TRIP, 1 / 4)):
            conditions = {
                "offline": False,
                "latency": delay,
                "downloadThroughput": -1,
                "uploadThroughput": -1,
            }
            network.send("Network.emulateNetworkConditions", conditions)
            for path, drag in [*DRAGS.items(), CONVOLUTION]:
                if sys.argv[1:] and path not in sys.argv:
                    continue
                page.goto("about:blank")
                empty = page.evaluate(EMPTY)
                ours = redraws_a_second(page, app, path, drag, drag.first + CROSSINGS * bool(delay))
                what = f"/{path} {drag.key}, {delay} ms: {ours:.0f} redraws a second, of {empty:.0f}"
                met.append(report(what, ours / empty, least=least))
                quick += not delay and drag is DRAGS[path] and ours >= empty / 2
    return report("views at half the frame rate or more", quick, least=3) and all(met)


if __name__ == "__main__":
    sys.exit(not main())
