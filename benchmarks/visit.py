"""One student in Chromium: the first visit's cost, and the time from a slider's release to the repaint."""

import statistics
import sys
import time

from playwright.sync_api import Browser, Page

from benchmarks.measure import report
from benchmarks.serving import chromium, serve, serve_floor

SLIDERS = {
    "adam": "lr",
    "activations": "probe",
    "buckets": "num_buckets",
    "layouts": "vector_size",
    "pacing": "work_ms",
}
MOVES = 16
# Each changes once its page's figure has been drawn anew.
STAGE = "document.querySelector('.stage')?.dataset.drawn"
CHART = "document.querySelector('.js-plotly-plot:has(.js-line)')?.data[0].y[1]"
TIMER = """() => {
  const before = (%s);
  window.repainted = new Promise((resolve) => addEventListener("pointerup", (release) => {
    const look = () => {
      const now = (%s);
      if (now === undefined || now === before) requestAnimationFrame(look);
      else setTimeout(() => resolve(performance.now() - release.timeStamp));  // runs after this frame's paint
    };
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""


def first_visit(browser: Browser, address: str, drawn: str) -> tuple[Page, float, float]:
    """The page, and the MB and seconds until it had drawn, with an empty cache."""
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    sizes: list[int] = []
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    start = time.perf_counter()
    page.goto(address)
    page.wait_for_function(f"({drawn}) !== undefined")
    return page, sum(sizes) / 1e6, time.perf_counter() - start


def repaint_ms(page: Page, key: str, drawn: str, move: int) -> float:
    track = page.locator(f".st-key-{key} :is([role=group] > div, .slider [type=range])").first.bounding_box()
    assert track
    page.wait_for_timeout(100)  # for the last move's answer
    page.evaluate(TIMER % (drawn, drawn))
    page.mouse.click(
        track["x"] + track["width"] * (0.55, 0.25, 0.7, 0.42)[move % 4], track["y"] + track["height"] / 2
    )
    return float(
        page.evaluate("Promise.race([repainted, new Promise((_, fail) => setTimeout(fail, 20000))])")
    )


def main() -> bool:
    met = []
    with serve() as app, serve_floor() as floor, chromium() as browser:
        for address, drawn in [(floor.url, CHART), (f"{app.url}/adam", STAGE)]:  # the servers' own imports
            first_visit(browser, address, drawn)[0].context.close()
        least, megabytes, seconds = first_visit(browser, floor.url, CHART)
        report(f"floor, first visit: {seconds:.1f} s; MB", megabytes)
        for path, key in SLIDERS.items():
            page, megabytes, seconds = first_visit(browser, f"{app.url}/{path}", STAGE)
            met.append(report(f"/{path}, first visit: {seconds:.1f} s; MB", megabytes, most=3.3))
            pairs = [
                (repaint_ms(page, key, STAGE, n), repaint_ms(least, "slope", CHART, n)) for n in range(MOVES)
            ]
            ours, theirs = map(statistics.median, zip(*pairs, strict=True))
            met.append(
                report(
                    f"/{path}, release to repaint: {ours:.0f} ms, floor {theirs:.0f}", ours / theirs, most=2
                )
            )
            page.context.close()
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
