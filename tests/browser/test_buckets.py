import json

from playwright.sync_api import expect

from looplab.lessons.buckets.controls import RULE

# How many of the flying rows lie in the lower half of the figure.
LANDED = """svg => {
  const { top, height } = svg.getBoundingClientRect();
  const rows = [...svg.querySelectorAll(".moving path")];
  return rows.filter(row => row.getBoundingClientRect().top > top + height / 2).length;
}"""


def point_at(visitor, element, across):
    """Move the mouse to the top of a shape, `across` px from its left end. Lines have no box to hover."""
    x, y = element.evaluate("shape => { const { x, y } = shape.getBoundingClientRect(); return [x, y]; }")
    visitor.page.mouse.move(x + across, y + 0.5)


def test_rows_move_into_buckets_while_the_share_falls(visitor):
    visitor.open("buckets", batch_size=32)
    figure, scrubber = visitor.stage.locator(".batch-rows"), visitor.stage.get_by_role("slider")
    share, landed = visitor.stage.locator("[data-show=padding]"), []
    for frame, text in (("0", "65%"), ("150", "51%"), ("299", "21%")):
        scrubber.fill(frame)
        expect(share).to_have_text(text)
        landed.append(figure.evaluate(LANDED))
    assert 0 == landed[0] < landed[1] < landed[2] == 256


def test_pointing_at_a_row_reads_its_text(visitor):
    visitor.open("buckets", corpus="own", batch=1)
    visitor.page.get_by_label("Pasted text").fill(
        "two words\n<b onclick=alert(1)>bold</b> stays plain text\nthree more words"
    )
    with visitor.redraw():
        visitor.button("Use this text").click()
    point_at(visitor, visitor.stage.locator(".batch-rows [data-link='2']"), 2)
    expect(visitor.stage.locator(".row-text q:visible")).to_contain_text("<b onclick=alert(1)>bold</b> stays")


def test_a_click_on_a_bar_draws_that_batch(visitor):
    visitor.open("buckets", batch_size=32)
    point_at(visitor, visitor.stage.locator(".batch-bars [data-click='7']"), 0)
    with visitor.redraw():
        visitor.page.mouse.down()
        visitor.page.mouse.up()
    assert visitor.link["batch"] == "7"
    expect(visitor.stage.locator(".caption")).not_to_contain_text("256 of the")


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
