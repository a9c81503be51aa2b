"""The Save menu, on a stage that holds one panel of each kind, and on the lessons' own."""

import io
import os
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from looplab.lessons import catalog
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.stage.packing import pack

needs_librsvg = pytest.mark.skipif(
    not shutil.which("rsvg-convert") and not os.environ.get("CI"), reason="needs librsvg's rsvg-convert"
)
RED, GREEN = (255, 0, 0), (0, 255, 0)


def lines(*names):
    return [
        {"name": name, "x": [0, 1], "y": [0, n], "mode": "lines", "line": {"color": colour}}
        for n, (name, colour) in enumerate(zip(names, ("#f00", "#0f0"), strict=True))
    ]


# The green parts exist only through a style sheet, and lie where the panel has to be scrolled to.
TABLE = """<style>.far::after { content: ""; display: block; width: 30px; height: 30px; background: #0f0 }
@media (max-width: 760px) { .far::after { background: #f00 } }</style>
<div style="max-height: 60px; overflow: auto"><div class=far style="padding: 200px 0 0 900px"></div></div>"""
DRAWING = """<style>.moved { fill: color-mix(in srgb, #0f0, #0f0); transform: translate(60px, 0) }
.gone { display: none }</style><svg viewBox="0 0 100 50"><rect class=moved width=30 height=30 />
<rect class=gone width=30 height=30 fill="#f00"/><foreignObject y=30 width=60 height=20>
<select><option>first</option><option selected>second</option></select></foreignObject></svg>"""
BUTTONS = """<button data-click=a data-changes=a aria-pressed=true>chosen</button>
<button data-click=b data-changes=b aria-pressed=false>offered</button>"""
SCENE = Scene(
    "A summary.",
    [
        [
            Plot("Named", "", lines("one", "two"), {"showlegend": False}),
            Plot("Nameless", "", lines("", ""), {"showlegend": False}),
            Markup("Drawing", "", DRAWING, stretch=True),
        ],
        [
            Markup("Table", "", TABLE),
            Markup("Words", "", "<p>" + "<span>1,234.5 minimum</span> " * 4 + "</p>", heading=False),
            Markup("Buttons", "", BUTTONS),
        ],
    ],
)
SHOW = """async (json) => {
  const folder = document.querySelector("link[href$='stage.css']").href;
  const load = (name) => import(new URL(name, folder));
  const [{ Stage }, { saveMenu }] = await Promise.all(["stage.js", "save.js"].map(load));
  const old = document.querySelector(".stage"), stage = new Stage();
  const font = getComputedStyle(old).fontFamily;
  stage.bar.append(saveMenu(stage));
  old.replaceWith(stage.element);
  await stage.update(json, { paper: "#ffffff", ink: "#000000", font, size: 13, dark: false });
}"""


@pytest.fixture
def every_kind(visitor):
    visitor.open("pacing").page.evaluate(SHOW, pack(SCENE).decode())
    return visitor


def offered(visitor):
    """Opens the menu, and gives the names of its buttons."""
    menu = visitor.stage.locator(".save")
    if menu.get_attribute("open") is None:
        menu.locator("summary").click()
    menu.get_by_role("button").first.wait_for()
    return menu.locator("button[aria-label]").evaluate_all("all => all.map(each => each.ariaLabel)")


def save(visitor, name, folder):
    assert name in offered(visitor)
    with visitor.page.expect_download() as arrival:
        visitor.stage.get_by_role("button", name=name, exact=True).click()
    arrival.value.save_as(path := folder / arrival.value.suggested_filename)
    return path


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int)


def by_librsvg(path):
    return pixels(subprocess.run(["rsvg-convert", path], capture_output=True, check=True).stdout)


def words(path):
    return ["".join(text.itertext()) for text in ElementTree.parse(path).iterfind(".//{*}text")]


def where(picture, colour):
    return (picture == colour).all(axis=-1)


def test_a_png_holds_what_was_scrolled_away_in_the_pages_own_styles(every_kind, tmp_path):
    picture = pixels(save(every_kind, "Table as PNG", tmp_path).read_bytes())
    assert where(picture, GREEN).sum() == pytest.approx(60 * 60, rel=0.05)  # saved at twice the size
    assert not where(picture, RED).any()


def test_text_in_a_png_is_as_wide_as_on_the_page(every_kind, tmp_path):
    """In another font it would be wider, and run over the numbers beside it."""
    spans = every_kind.stage.locator("p > span").evaluate_all(
        """all => all.map(each => {
          each.style.textRendering = "geometricPrecision";
          return [...each.getClientRects()];
        }).flat().map(box => [box.left, box.right])"""
    )
    picture = pixels(save(every_kind, "Words as PNG", tmp_path).read_bytes())
    inked = np.flatnonzero((picture < 128).any(axis=(0, 2)))
    assert np.ptp(inked) / 2 == pytest.approx(np.ptp(spans), abs=4)


def test_a_saved_chart_names_its_lines(every_kind, tmp_path):
    for title in "Named", "Nameless":
        assert {title, "one", "two"} <= set(words(save(every_kind, f"{title} as SVG", tmp_path)))


@needs_librsvg
def test_an_svg_shows_outside_a_browser_what_the_png_shows(every_kind, tmp_path):
    assert "Table as SVG" not in offered(every_kind)
    path = save(every_kind, "Drawing as SVG", tmp_path)
    assert words(path) == ["Drawing", "second"]
    picture = by_librsvg(path)
    png = pixels(save(every_kind, "Drawing as PNG", tmp_path).read_bytes())[::2, ::2]
    assert (where(picture, GREEN) & where(png, GREEN)).sum() > 0.9 * where(png, GREEN).sum() > 1_000
    assert not where(picture, RED).any()


@needs_librsvg
@pytest.mark.parametrize("path", catalog.MENU)
def test_every_svg_that_a_lesson_offers_is_drawn_by_librsvg(visitor, path, tmp_path):
    for name in offered(visitor.open(path)):
        if name.endswith("SVG"):
            file = save(visitor, name, tmp_path)
            assert "foreignObject" not in file.read_text(encoding="utf-8"), name
            under_the_heading = by_librsvg(file)[40:]
            assert (under_the_heading != under_the_heading[0, 0]).any(axis=-1).mean() > 0.003, name


def open_offline(visitor, new_visitor, folder):
    offline = new_visitor()
    offline.page.context.set_offline(True)
    offline.page.goto(save(visitor, "The stage as HTML", folder).as_uri())
    offline.page.locator(".stage[data-drawn]").wait_for()
    return offline


def test_the_saved_stage_keeps_what_controls_tell_and_drops_what_they_offer(
    every_kind, new_visitor, tmp_path
):
    rows = open_offline(every_kind, new_visitor, tmp_path).stage.locator(".rows")
    expect(rows.locator(".markup :is(button, select, [data-click])")).to_have_count(0)
    text = rows.text_content()
    assert [word in text for word in ("chosen", "second", "offered", "first")] == [True, True, False, False]


def test_the_saved_stage_plays_offline(visitor, new_visitor, tmp_path):
    offline = open_offline(visitor.open("adam"), new_visitor, tmp_path)
    expect(offline.summary).to_have_text(visitor.summary.inner_text())
    expect(offline.stage.locator(".scatterlayer path").first).to_be_attached()
    expect(offline.stage.locator(".markup :is(button, select), .clickable")).to_have_count(0)
    offline.stage.get_by_role("slider").press("Home")
    offline.button("Play").click()
    expect(offline.stage).not_to_have_attribute("data-frame", "0")
