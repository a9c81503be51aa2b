"""Takes the README's screenshots and animation from the running app."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.serving import chromium, serve

FOLDER = Path(__file__).parent / "pictures"
GALLERY = (
    "layouts?view=network&weights=trained",
    "activations?view=cell",
    "activations?view=rnn",
    "buckets?view=mask",
)
FILMS = ("buckets", "adam?surface=minima&lr=0.3")
FRAMES = 24  # for each film


def visit(page: Page, address: str) -> None:
    page.goto(address)
    page.locator("[data-guarded]").wait_for(state="attached")
    page.wait_for_timeout(3000)  # for the figures


def shot(page: Page, width: int = 1366) -> Image.Image:
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return picture.resize((width, picture.height * width // picture.width), Image.Resampling.LANCZOS)


def film(page: Page) -> list[Image.Image]:
    """The scrubber, from start to end."""
    scrubber = page.locator(".player input")
    last, frames = int(scrubber.get_attribute("max") or 0), []
    for frame in range(FRAMES):
        scrubber.fill(str(last * frame // (FRAMES - 1)))
        scrubber.blur()
        page.wait_for_timeout(150)
        frames.append(shot(page, 900))
    return frames


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    gallery, frames = Image.new("RGB", (1810, 1022), "#8a93a3"), []
    with serve() as app, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        visit(page, f"{app.url}/adam")
        shot(page).save(FOLDER / "adam.png", optimize=True)
        for index, link in enumerate(GALLERY):
            visit(page, f"{app.url}/{link}")
            gallery.paste(shot(page, 900), (3 + 904 * (index % 2), 4 + 509 * (index // 2)))
        for link in FILMS:
            visit(page, f"{app.url}/{link}")
            frames += film(page)
    gallery.save(FOLDER / "gallery.png", optimize=True)
    pauses = [1200, *[110] * (FRAMES - 2), 1800] * len(FILMS)
    frames[0].save(FOLDER / "playing.gif", save_all=True, append_images=frames[1:], duration=pauses, loop=0)


if __name__ == "__main__":
    main()
