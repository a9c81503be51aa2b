"""What only the layouts page does in a browser."""

import numpy as np
import pytest
from playwright.sync_api import Locator, expect

from tests.browser.checks import projector_faults, serious_findings, too_wide

LONG = '[data-link="w1-2"]'  # the third word of the second sentence


def settled_box(element):
    element.evaluate("() => Promise.allSettled(document.getAnimations().map((each) => each.finished))")
    return element.bounding_box()


def test_a_word_lights_up_in_every_format_with_its_index(visitor):
    stage = visitor.open("layouts", view="formats").stage
    expect(stage.locator(".told:visible")).to_have_count(0)
    stage.locator(f".chip{LONG}").hover()
    expect(stage.locator(".picture .cubes.lit")).to_have_count(4)
    indexes = ["long x[1, :, 2]", "long x[1, :, 2]", "long x[1, 0, 2, :]", "long x[1, 0, :, 2]"]
    expect(stage.locator(".told:visible")).to_have_text(indexes)


@pytest.mark.parametrize("way", ["hover", "focus", "tap"])
def test_a_word_or_a_number_of_a_shape_lights_up_in_both_blocks(new_visitor, way):
    stage = new_visitor(phone=way == "tap").open("layouts").stage
    told = stage.locator(".told:visible")
    expect(told).to_have_text(["film x[0, :, 1]", "film x[0, 0, 1, :]"])
    getattr(stage.locator(f".end{LONG}").first, way)()
    expect(told).to_have_text(["long x[1, :, 2]", "long x[1, 0, 2, :]"])
    expect(stage.locator(".behind text:visible")).to_have_count(2 * 4)
    getattr(stage.locator('figcaption [data-link="axis-V"]').last, way)()
    expect(told).to_have_text(["Axis 1: the channels", "Axis 3: the image's width"])
    expect(stage.locator(".run:visible")).to_have_count(2)


def test_sentences_just_typed_come_back_after_other_texts(visitor):
    visitor.open("layouts")
    with visitor.redraw():
        visitor.type("text", "just these words")
    for texts in ("Sample sentences (model-labelled)", "Typed sentences"):
        with visitor.redraw():
            visitor.choose("corpus", texts)
    expect(visitor.box("text")).to_have_value("just these words")


def test_a_click_makes_a_word_unknown(visitor):
    visitor.open("layouts", view="lookup", text="good film\nbad")
    with visitor.redraw():
        visitor.stage.get_by_role("button", name="bad").click()
    expect(visitor.summary).to_contain_text("skips 1 empty sentence")
    assert visitor.link["unknown"] == "bad"


def test_the_window_steps_along_with_its_products(visitor):
    link = {"text": "a b c", "vector_size": 1, "stand_ins": "counting", "width": 2, "weights": "negative"}
    stage = visitor.open("layouts", view="kernel", **link).stage
    products = stage.locator(".c5:visible i")
    expect(products).to_have_text(["−1", "−2"])
    first = settled_box(stage.locator(".window s"))
    visitor.button("Step forward").click()
    expect(products).to_have_text(["−2", "−3"])
    expect(stage.locator(".sum")).to_contain_text("sum −5 + bias 0.2 = −4.8")
    assert settled_box(stage.locator(".window s"))["y"] > first["y"]


def test_numbers_pasted_from_a_sheet_slide_along_both_axes(visitor):
    stage = visitor.open("layouts", view="kernel").stage
    with visitor.redraw():
        visitor.button("Use your own numbers").click()
    with visitor.redraw():
        visitor.type("matrix", "1\t2\t3\n4\t5\t6\n7\t8\t9\n")
    expect(stage.locator(".map").first.locator("i")).to_have_text(["−1", "1", "5", "7", "7"])
    corners = []
    for _ in range(3):
        corners.append(settled_box(stage.locator(".window s")))
        visitor.button("Step forward").click()
    assert (corners[1]["y"], corners[2]["x"]) == (corners[0]["y"], corners[0]["x"])
    assert corners[1]["x"] > corners[0]["x"]
    assert corners[2]["y"] > corners[0]["y"]
    visitor.type("kernel", "1 2\n3")
    visitor.sees("Row 1 has 2 numbers, but row 2 has 1.")
    expect(visitor.box("kernel")).to_have_value("1 2\n3")


def value(visitor, name):
    return visitor.stage.locator(f"rect[data-value={name}]:visible")


def lit_values(visitor):
    return set(
        visitor.stage.locator("rect.source:visible").evaluate_all("all => all.map(it => it.dataset.value)")
    )


@pytest.mark.parametrize("way", ["hover", "focus", "tap"])
def test_a_value_lights_up_all_that_it_came_from_with_no_request(new_visitor, way):
    visitor = new_visitor(phone=way == "tap")
    sent = visitor.requests_for_runs()
    # With vectors of 1, 2, 3 and 4 and weights of −1, the first window has the largest value.
    link = {"text": "a b c d", "stand_ins": "counting", "vector_size": 1, "weights": "negative", "bias": 5}
    visitor.open("layouts", view="network", widths="2,3", filters=1, **link).rest()
    visitor.page.on("request", lambda request: "api/scene" in request.url and sent.append(request.url))
    before = len(sent)
    getattr(value(visitor, "j0-0"), way)()
    assert lit_values(visitor) == {"j0-0", "p0-0", "n0-0-0", "k0-0", "x0", "x1"}
    expect(visitor.stage.locator(".tells")).to_contain_text("Entry 0 of the joined vector")
    getattr(value(visitor, "n1-0-1"), way)()
    assert lit_values(visitor) == {"n1-0-1", "k1-0", "x1", "x2", "x3"}
    visitor.rest()
    assert len(sent) == before
    with visitor.redraw():
        {"hover": Locator.click, "tap": Locator.tap, "focus": lambda it: it.press("Enter")}[way](
            value(visitor, "n1-0-1")
        )
    expect(visitor.stage.locator(".card td")).to_have_text(["2 × −1 = −2", "3 × −1 = −3", "4 × −1 = −4"])
    assert serious_findings(visitor.page) == []
    assert not too_wide(visitor.page)


def test_the_arrow_keys_move_between_values_and_leave_the_player_alone(visitor):
    visitor.open("layouts", view="network", weights="trained")
    frame = visitor.frame
    value(visitor, "n0-0-0").focus()
    for key, name in ("ArrowRight", "n0-0-1"), ("ArrowDown", "n0-1-1"), ("ArrowLeft", "n0-1-0"):
        visitor.page.keyboard.press(key)
        expect(value(visitor, name)).to_be_focused()
    assert visitor.frame == frame


def test_the_tab_opens_a_trained_network_that_answers_a_typed_sentence_stage_by_stage(visitor):
    visitor.open("layouts")
    with visitor.redraw():
        visitor.tab("Network")
    assert visitor.link.items() >= {"weights": "trained", "widths": "2,3,4", "vector_size": "6"}.items()
    expect(visitor.summary).to_contain_text("answers “negative”")
    with visitor.redraw():
        visitor.type("text", "a clean room and friendly staff")
    expect(visitor.summary).to_contain_text("answers “positive”")
    for frame, kinds in (0, ""), (1, "x"), (2, "nx"), (7, "npx"), (8, "jnpx"), (9, "cjnpx"):
        visitor.stage.locator(".player input").fill(str(frame))
        shown = visitor.stage.locator(".wide .now > rect[data-value]")
        assert set(shown.evaluate_all("all => all.map(it => it.dataset.value[0])")) == set(kinds)


LONG_WORDS = "unfortunately everything disappointed everybody although the wonderful restaurant looked "
LONG_WORDS += "absolutely beautiful yesterday"


@pytest.mark.parametrize(
    "link",
    [
        {"view": "network", "weights": "trained"},
        {"view": "network", "text": LONG_WORDS, "filters": 2},
        {"view": "kernel", "text": LONG_WORDS},
        {
            "view": "kernel",
            "matrix": "1,2,3,4,5;" * 5,
            "kernel": "1,0,-1;" * 3,
            "padding": 1,
            "padding_across": 1,
        },
        {"view": "network", "corpus": "samples"},
        {"view": "rows", "text": f"{LONG_WORDS}\nmammogram wwwwwwwww"},
        {"view": "shapes", "text": "\n".join([LONG_WORDS] * 3)},
        {"view": "shapes", "corpus": "samples", "batch_size": 8},
        {"view": "tensor", "corpus": "samples", "batch_size": 8},
    ],
    ids=lambda link: "-".join([link["view"], *list(link)[1:2]]),
)
def test_twelve_words_and_a_slides_numbers_read_on_a_projector(visitor, link):
    assert projector_faults(visitor.open("layouts", present="true", **link)) == []
    if "matrix" in link:
        expect(visitor.stage.locator(".sum")).to_be_visible()


@pytest.mark.parametrize("way", ["quick", "slow", "touch"])
def test_the_file_holds_the_sentences_just_typed(new_visitor, way):
    visitor = new_visitor(phone=way == "touch").open("layouts")
    for text, mask in ("one two\nthree", [[1, 1], [1, 0]]), ("a\nb c d", [[1, 0, 0], [1, 1, 1]]):
        visitor.control("text").get_by_role("textbox").fill(text)
        visitor.open_save_menu()
        with visitor.page.expect_download() as arrival:
            visitor.press("The batch as .npz", way)
        with np.load(arrival.value.path()) as file:
            assert file["mask"][:, 0, :, 0].tolist() == mask


def test_a_cnn_run_on_train_opens_as_the_drawn_network(visitor):
    visitor.open("train", model="cnn1d", corpus="negation", epochs=2)
    visitor.button("Draw the network of run").click()
    expect(visitor.summary).to_contain_text("Run A answers")
    expect(visitor.stage.locator(".caption")).to_contain_text("Of 32 filters")
    with visitor.redraw():
        value(visitor, "c0").click()
    expect(visitor.stage.locator(".card")).to_contain_text("filters not drawn")
