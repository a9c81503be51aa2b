import json

import pytest
from playwright.sync_api import expect

from looplab.lessons.buckets.controls import RULE

# Where each row begins, as a share of the figure's width, and the width of the pad cells yet to vanish.
ROWS = """svg => {
  const { left, width } = svg.getBoundingClientRect();
  const boxes = (selector) => [...svg.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  const places = boxes(".flight").map((box) => (box.left - left) / width);
  return [places, boxes(".lost").reduce((sum, box) => sum + box.width, 0)];
}"""


def point_at(visitor, element, across):
    """Move the mouse to the top of a shape, `across` px from its left end. Lines have no box to hover."""
    x, y = element.evaluate("shape => { const { x, y } = shape.getBoundingClientRect(); return [x, y]; }")
    visitor.page.mouse.move(x + across, y + 0.5)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_rows_move_into_buckets_while_pad_cells_vanish_and_the_count_falls(visitor, motion):
    visitor.open("buckets").page.emulate_media(reduced_motion=motion)
    seen = []
    for frame in ("0", "210", "420"):
        visitor.stage.get_by_role("slider").fill(frame)
        places, lost = visitor.stage.locator(".batch-rows").evaluate(ROWS)
        count = int(visitor.stage.locator("[data-show=pads]").text_content())
        seen.append((sum(x < 0.5 for x in places), lost, count))
        assert any(0.02 < x < 0.5 for x in places) == (frame == "210" and motion != "reduce")
    assert all(first > middle > last for first, middle, last in zip(*seen, strict=True))
    assert (seen[0][0], seen[2][0], seen[2][1]) == (16, 0, 0)


def test_a_phone_shows_before_and_after_together(new_visitor):
    stage = new_visitor(phone=True).open("buckets").stage
    for title in ("Random batches", "The same texts in buckets"):
        expect(stage.locator(".title", has_text=title)).to_be_in_viewport(ratio=0.9)
    expect(stage.locator(".batch-rows")).to_be_in_viewport(ratio=0.99)


def test_pointing_at_a_row_reads_its_text(visitor):
    visitor.open("buckets", corpus="own")
    visitor.page.get_by_label("Pasted text").fill(
        "two words\n<b onclick=alert(1)>bold</b> stays plain text\nthree more words"
    )
    with visitor.redraw():
        visitor.button("Use this text").click()
    point_at(visitor, visitor.stage.locator(".batch-rows [data-link='2']"), 2)
    expect(visitor.stage.locator(".row-text q:visible")).to_contain_text("<b onclick=alert(1)>bold</b> stays")


def test_a_click_adds_an_edge_and_the_download_has_it(visitor):
    visitor.open("buckets", view="edges", num_buckets=1)
    with visitor.redraw():
        visitor.stage.locator(".graph").click()
    assert visitor.link["rule"] == "own"
    visitor.open_save_menu()
    assert json.loads(visitor.download("Edges (JSON)"))["edges"] == [int(visitor.link["edges"]), 71]


def test_a_click_chooses_a_tokenizer_for_every_tab(visitor):
    visitor.open("buckets", view="tokens", corpus="samples", example="two words")
    with visitor.redraw():
        visitor.stage.get_by_role("button", name="Characters").click()
    visitor.sees("The sentence has 9 characters.")
    visitor.tab("Maximum length")
    visitor.sees("of the characters.")


def test_the_note_on_unused_edges_comes_and_goes_with_the_rule(visitor):
    visitor.open("buckets", view="edges", rule="own", edges="5,10")
    note = visitor.page.get_by_text("Your own edges are not in use")
    for rule, count in ("best", 1), ("own", 0):
        visitor.choose("rule", RULE.options[rule])
        expect(note).to_have_count(count)
