"""What only the activations page does in a browser."""

from playwright.sync_api import expect


def wire(visitor, name):
    return visitor.stage.locator(f'.lstm [data-show="{name}"]')


def test_input_x_has_one_slider_and_the_gates_are_one_press_away(visitor):
    page = visitor.open("activations").page
    expect(page.locator("[type=range]:visible")).to_have_count(1)
    with visitor.redraw():
        visitor.box("probe").fill("0")
        page.keyboard.press("Enter")
    expect(visitor.stage.locator(".textpoint", has_text="0.25")).to_be_visible()
    page.get_by_text("Used as a gate").click()
    expect(visitor.summary).to_contain_text("a memory of 1 becomes 0.00098 with sigmoid")


def test_the_wires_follow_the_step_and_a_box_picks_its_activation(visitor):
    visitor.open("activations", view="cell")
    expect(wire(visitor, "f")).to_have_text("0.01")
    visitor.stage.get_by_role("slider").fill("9")
    expect(wire(visitor, "f")).to_have_text("0.99")
    with visitor.redraw():
        visitor.stage.get_by_label("Activation of the forget gate").select_option(label="ReLU")
    expect(wire(visitor, "f")).to_have_text("5.00")
    expect(visitor.stage.get_by_label("Activation of the input gate")).to_have_value("gate=RELU")
    assert visitor.link["gate"] == "RELU"


def test_a_click_on_the_grid_loads_its_pair(visitor):
    visitor.open("activations", view="grid")
    with visitor.redraw():
        visitor.stage.locator('[data-click="SOFTPLUS ELU"]').click()
    expect(visitor.summary).to_contain_text("With softplus gates and ELU in the cell")
    visitor.tab("LSTM cell")
    expect(visitor.stage.get_by_label("Activation of the candidate")).to_have_value("cell=ELU")
    expect(visitor.stage.locator(".lstm")).to_contain_text("unit 1 of 4")


def test_on_a_phone_no_label_of_the_cell_is_clipped_or_covers_another(new_visitor):
    visitor = new_visitor(phone=True)
    visitor.open("activations", view="cell", weights="random", peepholes="true", cell_clip=2, gate="AFFINE")
    faults = visitor.stage.locator(".lstm").evaluate("""(svg) => {
        const frame = svg.getBoundingClientRect();
        const labels = [...svg.querySelectorAll("text")]
            .map((text) => [text.textContent, text.getBoundingClientRect()]);
        const meet = (a, b) => a.left < b.right && b.left < a.right
            && a.top + 4 < b.bottom && b.top + 4 < a.bottom;
        return labels.filter(([, box], k) => box.left < frame.left || box.right > frame.right
            || labels.slice(0, k).some(([, other]) => meet(box, other))).map(([text]) => text);
    }""")
    assert faults == []


def test_a_change_of_tab_keeps_the_model(visitor):
    visitor.open("activations", view="cell")
    visitor.tab("Curves")
    visitor.tab("LSTM and plain RNN")
    expect(visitor.stage).to_contain_text("At step 5 the forget gate is shut")
    visitor.open("activations", view="cell", w_f="0, 0, 0")
    visitor.tab("LSTM and plain RNN")
    expect(visitor.summary).to_contain_text("LSTM's gradient holds for 6 steps, then vanishes to 9.5e−7")
    visitor.open("activations", view="backwards")
    visitor.tab("Code")
    expect(visitor.page.locator("pre").first).to_contain_text("hidden_size=4")


def test_the_diagrams_menu_picks_the_unit(visitor):
    visitor.open("activations", view="cell", weights="random")
    with visitor.redraw():
        visitor.stage.get_by_label("Unit in the diagram").select_option(label="unit 3 of 4")
    assert visitor.link["unit"] == "3"


def test_an_experiment_in_the_guide_shows_its_set_up(visitor):
    visitor.open("activations", step=10)
    expect(visitor.page.get_by_role("img", name="The curve of sigmoid.")).to_be_visible()
