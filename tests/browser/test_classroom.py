"""Experiments, progress and the presenter's view."""

from playwright.sync_api import expect

from benchmarks.serving import serve
from looplab.lessons.catalog import COURSE


def test_an_experiment_from_link_to_goal_to_the_answers_handed_in(visitor):
    page = visitor.open("pacing", stage=False, experiment="two-timers").page
    expect(visitor.stage).to_have_count(0)
    page.get_by_label("Why do you think so?").fill("<b>they add</b>")
    visitor.predict("Every 600 ms")
    visitor.sees("Not quite")
    visitor.sees("Your goal")
    for _ in range(8):  # from 100 ms to 750
        with visitor.redraw():
            visitor.nudge("forward_ms")
    visitor.sees("Goal reached")
    page.wait_for_function("JSON.parse(localStorage['looplab.progress']).experiments['two-timers'].goal")

    visitor.open(stage=False)
    visitor.sees("Goals reached: 1.")
    page.get_by_text("All experiments").click()
    visitor.type("name", "Zoë")
    page.wait_for_function("JSON.parse(localStorage['looplab.progress']).name")
    with page.expect_download() as arrival:
        visitor.button("Download my answers").click()
    rows = arrival.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert len(rows) == 1 + len(COURSE.experiments)
    assert "Zoë,pacing,two-timers,Every 600 ms: the two timers,no,<b>they add</b>,yes,,," in rows


def tab_to(visitor, target):
    target.wait_for()
    visitor.settle()
    for _ in range(80):
        visitor.page.keyboard.press("Tab")
        if target.evaluate("element => element.contains(document.activeElement)"):
            return
    raise AssertionError(f"The Tab key never reached {target}.")


def test_a_lesson_by_keyboard_alone(visitor):
    page, keys = visitor.open("pacing").page, visitor.page.keyboard
    tab_to(visitor, visitor.button("Experiments"))
    keys.press("Enter")
    tab_to(visitor, visitor.button("A timer after each iteration"))
    keys.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    tab_to(visitor, page.get_by_test_id("stRadio").get_by_role("radiogroup"))
    keys.press("ArrowDown")
    tab_to(visitor, visitor.button("Predict and run"))
    keys.press("Enter")
    visitor.sees("You were right")
    tab_to(visitor, visitor.button("Step back"))
    last = visitor.frame
    keys.press("Enter")
    assert visitor.frame == last - 1
    tab_to(visitor, visitor.box("timer_ms"))
    keys.type("250\n")
    expect(visitor.summary).to_contain_text("every 285 ms")


def test_the_presenters_keys(visitor):
    keys = visitor.open("pacing", present="true").page.keyboard
    last = visitor.frame
    keys.press("ArrowLeft")
    assert visitor.frame == last - 1
    keys.press("ArrowRight")
    keys.press("Space")
    expect(visitor.stage).not_to_have_attribute("data-frame", str(last))
    keys.press("n")
    visitor.sees("A timer after each iteration")
    assert visitor.link == {"present": "true", "experiment": "sleep-or-period"}


def test_the_presenters_keys_outlive_the_dialog_a_slider_a_tab_and_a_button(visitor):
    page = visitor.open("pacing").page
    visitor.button("Share").click()
    visitor.button("Presenter's view").click()
    visitor.sees("enlarges")  # the list of keys
    uses = [
        lambda: expect(page.get_by_role("dialog")).to_have_count(0),
        lambda: visitor.control("work_ms").get_by_role("slider").click(),
        lambda: visitor.tab("Timeline"),
        lambda: visitor.button("Reset").click(),
    ]
    for count, use in enumerate(uses):
        use()
        visitor.settle()
        if count:
            page.wait_for_function("document.activeElement === document.body")
        page.keyboard.press("Space")
        expect(visitor.button("Pause")).to_be_visible()
        page.keyboard.press("ArrowLeft")
        expect(visitor.button("Pause")).to_have_count(0)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_an_experiment_is_shared_at_its_start_and_a_link_earns_no_goal(visitor):
    visitor.open("pacing", stage=False, experiment="two-timers", forward_ms=750).predict("Every 600 ms")
    visitor.sees("The link's settings already meet it")
    visitor.button("Share").click()
    shared = f"{visitor.base}/pacing?experiment=two-timers"
    expect(visitor.page.get_by_label("Link to this page")).to_have_value(shared)
    assert not visitor.page.evaluate(
        "JSON.parse(localStorage['looplab.progress']).experiments['two-timers'].goal"
    )


def test_a_restart_loses_neither_the_state_nor_the_progress(new_visitor):
    with serve() as server:
        visitor = new_visitor(server.url).open("pacing", stage=False, experiment="sleep-or-period")
        visitor.predict("Every 535 ms")
        visitor.nudge("timer_ms")
        expect(visitor.summary).to_contain_text("every 635 ms")
        visitor.page.wait_for_function("localStorage['looplab.progress'].includes('sum')")
        visitor.open("pacing", **visitor.link)  # a page at rest is the harder case
    with visitor.reconnection(serve(port=server.port)) as again:
        visitor.sees("You were right")
        expect(visitor.summary).to_contain_text("every 635 ms")
        visitor.nudge("work_ms")
        expect(visitor.summary).to_contain_text("every 650 ms")
        assert again.errors == []
