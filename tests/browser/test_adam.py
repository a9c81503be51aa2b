"""What only the Adam page does in a browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.lessons.adam.by_hand import adam, draw, regression_data


def click_at(visitor, across, up):
    """Click the first figure, at shares of its axes."""
    box = visitor.stage.locator(".nsewdrag").first.bounding_box()
    with visitor.redraw():
        visitor.page.mouse.click(box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"])


def test_a_click_on_the_map_sets_the_start(visitor):
    visitor.open("adam", surface="plateau")  # drawn from −4 to 4 and from −3 to 3
    click_at(visitor, 0.75, 0.25)
    assert [float(visitor.link[key]) for key in ("start_x", "start_y")] == pytest.approx([2, -1.5], abs=0.05)


def test_the_hover_names_a_cells_settings_and_its_loss(visitor):
    visitor.open("adam", view="map")
    box = visitor.stage.locator(".nsewdrag").first.bounding_box()
    visitor.page.mouse.move(box["x"] + box["width"] * 42.5 / 64, box["y"] + box["height"] * (1 - 21.5 / 64))
    loss = adam(0.46, 0.9).loss[-1]
    expect(visitor.stage.locator(".hovertext")).to_contain_text("learning rate 0.46, β₁ 0.9")
    expect(visitor.stage.locator(".hovertext")).to_contain_text(f"{np.log10(loss):.1f}")


def test_a_typed_loss_takes_the_place_of_the_surface_until_a_surface_is_chosen(visitor):
    visitor.open("adam", optimizer="sgd")
    with visitor.redraw():
        visitor.page.get_by_role("textbox", name="Or type a loss").fill("x² + 10y²")
        visitor.page.keyboard.press("Enter")
    expect(visitor.stage.locator("math")).to_have_count(3)
    expect(visitor.stage.locator(".caption")).to_contain_text("2 / 20 = 0.1")
    visitor.page.get_by_role("combobox", name="Surface").click()
    with visitor.redraw():
        visitor.page.get_by_role("option", name="Ravine").click()
    expect(visitor.page.get_by_role("textbox", name="Or type a loss")).to_have_value("")
    expect(visitor.stage.locator(".caption")).to_contain_text("2 / 60")


def test_a_click_on_a_cell_loads_its_settings(visitor):
    visitor.open("adam", view="map")
    click_at(visitor, 0.995, 0.005)
    assert (visitor.link["lr"], visitor.link["beta1"]) == ("10", "0")


def test_the_rule_and_the_arrows_follow_the_scrubber_without_the_server(visitor):
    visitor.open("adam", view="inside")
    drawn, arrow = visitor.stage.get_attribute("data-drawn"), visitor.stage.locator(".js-line").nth(1)
    before = arrow.get_attribute("d")
    visitor.stage.get_by_role("slider").press("Home")
    expect(visitor.stage.locator("[data-part=g] b")).to_have_text("72")
    expect(visitor.stage.locator("[data-part=step] b[data-show]")).to_have_text("−0.1")
    expect(arrow).not_to_have_attribute("d", before)
    assert visitor.stage.get_attribute("data-drawn") == drawn


def test_a_pinned_run_stays_on_the_page_and_downloads(visitor):
    visitor.open("adam", lr=0.3)
    with visitor.redraw():
        visitor.button("Pin this run").click()
    with visitor.redraw():
        visitor.type("lr", 0.05)
    expect(visitor.stage.get_by_text("Pin 1: rate 0.3")).to_be_visible()
    with visitor.redraw():
        visitor.tab("Compare")
    visitor.open_save_menu()
    first_step = visitor.download("Pin 1 CSV").decode("utf-8-sig").splitlines()[2].split(",")
    assert [float(cell) for cell in first_step[:3]] == pytest.approx([1, -2.7 + 0.3, 1.2 - 0.3])


def test_the_saved_arrows_have_their_legend(visitor):
    visitor.open("adam", view="inside")
    visitor.open_save_menu()
    svg = visitor.download("Arrows as SVG").decode()
    assert all(f">{name}<" in svg for name in ("step, rescaled", "−m", "−g"))


def test_a_phone_shows_every_term_of_the_table(visitor):
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    visitor.open("adam", view="gradients", amsgrad="true", weight_decay=0.1)
    cells = visitor.stage.locator(".steps tbody td")
    assert cells.last.get_attribute("data-term") == "new w"
    assert max(cells.evaluate_all("all => all.map(each => each.getBoundingClientRect().right)")) <= 390


def test_the_race_goes_on_to_a_real_network(visitor):
    visitor.open("adam", view="compare")
    with visitor.page.expect_popup() as opened:
        visitor.stage.get_by_role("link", name="Race them on a real network").click()
    expect(opened.value.get_by_role("button", name="Start the race")).to_be_enabled()


def test_the_run_before_a_change_stays_faintly_and_is_named_until_a_fresh_load(visitor):
    visitor.open("adam")
    key = visitor.stage.locator(".trail-key:visible")
    trail = "graph => [...(graph.data.find((trace) => trace.meta === 'trail')?.y ?? [])]"
    expect(key).to_have_count(0)
    for before, value in [(0.9, 0.5), (0.5, 0.97)]:
        with visitor.redraw():
            visitor.type("beta1", value)
        visitor.rest()
        expect(key).to_have_text(["before the change"])
        assert visitor.stage.locator(".graph").first.evaluate(trail) == pytest.approx(
            adam(beta1=before).w[:, 1], abs=1e-5
        )
    visitor.open("adam", **visitor.link)
    expect(key).to_have_count(0)
    assert visitor.stage.locator(".graph").first.evaluate(trail) == []


def test_the_chart_and_the_note_follow_the_slider_in_hand(visitor):
    visitor.open("adam")
    shown = visitor.stage.locator(".cell:visible .heading")
    expect(shown).to_have_text(["Path", "Loss", "Note on the learning rate", "Tools"])
    visitor.control("beta2").get_by_role("slider").focus()
    expect(shown).to_have_text(["Path", "β₂", "Note on β₂", "Tools"])
    visitor.hold("epsilon")(0.5)
    expect(shown).to_have_text(["Path", "ε", "Note on ε", "Tools"])
    visitor.page.mouse.up()
    visitor.rest()
    visitor.button("See where ε matters").click()
    expect(visitor.stage.get_by_text("ε = 0.01", exact=True)).to_be_visible()


def test_code_is_for_the_figure_from_which_it_was_opened(visitor):
    code = visitor.open("adam", view="gradients").page.get_by_test_id("stCode").first
    visitor.tab("Code")
    expect(code).to_contain_text("gradients = [2.0, -1.0, 0.5, 3.0]")
    expect(visitor.box("gradients")).to_be_visible()
    visitor.tab("Path")
    expect(visitor.summary).to_contain_text("arrived")
    visitor.tab("Code")
    expect(code).to_contain_text("60 * y")


def test_the_errors_and_the_other_batches_gradients_are_drawn_where_they_belong(visitor):
    """The browser computes these positions itself, from the weights."""
    gaps = """(svg) => [...svg.querySelectorAll(".mark.now line")].map((error) => {
      const isRare = error.nextSibling.localName === "path";
      const line = svg.querySelectorAll(".fitted")[Number(isRare)];
      const end = new DOMPoint(0, 1).matrixTransform(error.getScreenCTM());
      return end.matrixTransform(line.getScreenCTM().inverse()).y;
    })"""
    across = "(dots) => dots.map((dot) => new DOMMatrix(getComputedStyle(dot).transform).e)"
    link = {"surface": "regression", "scatter": 1, "steps": 20, "batch_size": 64}
    features, targets = regression_data(1)
    svg = visitor.open("adam", **link).stage.locator(".batch")
    found = svg.evaluate(gaps)
    assert len(found) > 64  # A rare row is among them.
    assert found == pytest.approx([0] * len(found), abs=0.5)
    table = draw("path", **link).columns()
    of_rows = (features @ [table["w1"][-1], table["w2"][-1]] - targets) * features[:, 0]
    of_batches = of_rows[np.random.default_rng(100).integers(200, size=(40, 64))].mean(axis=1)
    (whole,) = svg.locator("line.at").evaluate_all(across)
    others = svg.locator(".others circle").evaluate_all(across)
    assert others == pytest.approx(whole * of_batches / of_rows.mean(), abs=0.1)


def test_a_projector_shows_the_regressions_data_beside_the_path(visitor):
    visitor.open("adam", surface="regression", present="true").rest()
    expect(visitor.stage.locator(".batch")).to_be_visible()
    expect(visitor.stage.locator(".nsewdrag").first).to_be_visible()
