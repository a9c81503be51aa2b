"""The slider loses no value, and follows the link. test_network.py has its drags."""

import pytest
from playwright.sync_api import expect

# Every message to the server is held back, as on a slow network.
SLOW_NETWORK = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) { setTimeout(send.bind(this, data.slice()), 150) }"""


@pytest.mark.parametrize("slow", [False, True])
def test_fifteen_quick_presses_move_fifteen_stops(visitor, slow):
    if slow:
        visitor.page.add_init_script(SLOW_NETWORK)
    page = visitor.open("buckets", num_buckets=10).page
    visitor.control("num_buckets").get_by_role("slider").focus()
    for _ in range(15):
        page.keyboard.press("ArrowRight", delay=15)
    page.wait_for_url("**num_buckets=25*")
    visitor.settle()
    expect(visitor.box("num_buckets")).to_have_value("25")


def test_a_bad_typed_value_gives_way_to_the_last_good_one(visitor):
    visitor.open("pacing", work_ms=35).type("work_ms", "lots")
    expect(visitor.page.get_by_text("was not used")).to_be_visible()
    expect(visitor.box("work_ms")).to_have_value("35")


def test_a_locked_slider_does_not_move(visitor):
    visitor.open("pacing", lock="timer_ms")
    visitor.hold("timer_ms")(0.9)
    expect(visitor.box("timer_ms")).to_be_disabled()
    expect(visitor.box("timer_ms")).to_have_value("500")


def test_a_moved_slider_keeps_its_place_in_another_theme_and_follows_a_later_change(visitor):
    visitor.open("adam", optimizer="sgd")
    usual = visitor.box("lr").input_value()
    with visitor.redraw():
        visitor.type("lr", 0.0123)
    with visitor.redraw():
        visitor.page.emulate_media(color_scheme="dark")
    expect(visitor.box("lr")).to_have_value("0.0123")
    visitor.choose("optimizer", "Adam")  # which returns the rate to its default
    expect(visitor.box("lr")).to_have_value("0.1")
    visitor.choose("optimizer", "SGD")
    expect(visitor.box("lr")).to_have_value(usual)


def test_controls_come_and_go_without_a_run_of_the_whole_page(visitor):
    frames = []
    visitor.page.on("websocket", lambda socket: socket.on("framereceived", lambda data: frames.append(data)))
    visitor.open("adam").rest(1000)
    frames.clear()
    with visitor.redraw():
        visitor.choose("optimizer", "Momentum")
    expect(visitor.control("beta1")).to_have_count(0)
    visitor.type("momentum", 0.5)
    visitor.page.wait_for_url("**momentum=0.5*")
    visitor.choose("optimizer", "Adam")
    expect(visitor.box("beta1")).to_have_value("0.9")
    expect(visitor.control("momentum")).to_have_count(0)
    assert not any(b"-presses" in frame for frame in frames)  # the end of every page


def test_a_moving_path_keeps_a_dot_for_each_step(visitor):
    visitor.open("adam").rest()
    count = """(range) => {
        range.value = 50;
        range.dispatchEvent(new Event("input"));
        return document.querySelector(".stage .dots").getAttribute("d").match(/M/g).length;
    }"""
    assert visitor.stage.locator(".player input").evaluate(count) == 51
    expect(visitor.stage.locator(".dots")).to_have_count(0)
    path = visitor.stage.locator(".graph").first.locator(".trace:has(.js-line)")
    expect(path.locator(".point")).to_have_count(51)
