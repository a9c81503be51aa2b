import json

import pytest
from playwright.sync_api import expect

from looplab.lessons.buckets.controls import RULE
from tests.browser.checks import projector_faults, serious_findings, too_wide

# Where each row begins, as a share of the figure's width, and the width of the pad cells yet to vanish.
ROWS = """svg => {
  const { left, width } = svg.getBoundingClientRect();
  const boxes = (selector) => [...svg.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  const lefts = boxes(".flight").map((box) => (box.left - left) / width);
  return [lefts, boxes(".lost").reduce((sum, box) => sum + box.width, 0)];
}"""


def point_at(visitor, element, across):
    """Move the mouse to the top of a shape, `across` px from its left end. Lines have no box to hover."""
    x, y = element.evaluate("shape => { const { x, y } = shape.getBoundingClientRect(); return [x, y]; }")
    visitor.page.mouse.move(x + across, y + 0.5)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
@pytest.mark.parametrize("link", [{}, {"view": "packing", "corpus": "samples", "batch_size": 4}], ids=str)
def test_rows_move_to_the_right_while_pad_cells_vanish_and_the_count_falls(visitor, link, motion):
    visitor.open("buckets", **link).page.emulate_media(reduced_motion=motion)
    seen, positions = [], []
    for frame in ("0", "210", "420"):
        visitor.stage.get_by_role("slider").fill(frame)
        lefts, lost = visitor.stage.locator(".batch-rows").evaluate(ROWS)
        count = int(visitor.stage.locator("[data-show=pads]").text_content())
        seen.append((sum(x < 0.5 for x in lefts), lost, count))
        positions.append(lefts)
    assert all(first > middle > last for first, middle, last in zip(*seen, strict=True))
    assert (seen[0][0], seen[2][0], seen[2][1]) == (len(lefts), 0, 0)
    assert len(lefts) >= 16
    on_the_way = [middle not in (first, last) for first, middle, last in zip(*positions, strict=True)]
    assert any(on_the_way) == (motion != "reduce")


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


def test_adding_padding_moves_the_unmasked_result_and_nothing_in_the_masked_lane(visitor):
    stage = visitor.open("buckets", view="mask", extra_padding=0).stage
    parts = stage.locator(".masked :is(span i, hr, .result b)")
    boxes = "parts => parts.map((part) => [part.textContent, part.getBoundingClientRect().toJSON()])"
    before = parts.evaluate_all(boxes)
    expect(stage.locator(".unmasked .result b")).to_have_text("−0.6")
    visitor.hold("extra_padding")(0.99)
    expect(stage.locator(".unmasked .result b")).to_have_text("−0.273")
    assert parts.evaluate_all(boxes) == before
    assert before[0][0] == "−1.5"


def test_a_click_or_the_keyboard_chooses_the_sentence_to_follow(visitor):
    stage = visitor.open("buckets", view="mask").stage
    stage.get_by_text("food").click()
    visitor.sees("Sentence 2 has 2 pad cells")
    stage.get_by_role("button", name="Follow sentence 3").press("Enter")
    visitor.sees("Sentence 3 has 3 pad cells")
    assert serious_findings(visitor.page) == []


def test_the_largest_batch_fits_a_projector_and_a_phone(new_visitor):
    largest = {"view": "mask", "sentences": "we will come back here again next year for sure\n" * 4}
    visitor = new_visitor().open("buckets", **largest, operation="softmax", extra_padding=6, present="true")
    assert projector_faults(visitor) == []
    assert not too_wide(new_visitor(phone=True).open("buckets", **largest, extra_padding=6).page)
