"""Experiments, progress, the presenter's view and a room."""

from contextlib import ExitStack

from playwright.sync_api import expect

from benchmarks.serving import serve


def see(visitor, text):
    expect(visitor.page.get_by_text(text).first).to_be_visible()


def test_an_experiment_from_link_to_goal_to_the_answers_handed_in(visitor):
    page = visitor.open("pacing", stage=False, experiment="two-timers").page
    expect(visitor.stage).to_have_count(0)
    page.get_by_label("Why do you think so?").fill("<b>they add</b>")
    visitor.predict("Every 600 ms")
    see(visitor, "the timers overlap")
    see(visitor, "Your goal")
    for _ in range(8):  # from 100 ms to 750
        with visitor.redraw():
            visitor.nudge("forward_ms")
    see(visitor, "Goal reached")
    page.wait_for_function("JSON.parse(localStorage['looplab.progress']).experiments['two-timers'].goal")

    visitor.open(stage=False)
    see(visitor, "Goals reached: 1.")
    page.get_by_text("All experiments").click()
    visitor.type("name", "Zoë")
    page.wait_for_function("JSON.parse(localStorage['looplab.progress']).name")
    with page.expect_download() as arrival:
        visitor.button("Download my answers").click()
    rows = arrival.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert len(rows) == 1 + 23
    assert "Zoë,pacing,two-timers,Every 600 ms: the two timers,no,<b>they add</b>,yes,,," in rows


def test_a_room_with_three_browsers(new_visitor):
    host = new_visitor().open("pacing", stage=False, experiment="sleep-or-period")
    host.button("Share").click()
    host.button("Open a room").click()
    see(host, "0 of the class predicted")
    first, second = (new_visitor().open("pacing", stage=False, **host.link) for _ in range(2))
    first.predict("Every 535 ms")
    second.predict("Every 500 ms")
    expect(host.page.locator(".tally b")).to_have_text(["1", "1", "0"])

    first.page.reload()  # gives no second vote
    see(first, "Your answer is in")
    for student in (first, second):
        expect(student.stage).to_have_count(0)
        expect(student.button("Reveal")).to_have_count(0)

    host.button("Reveal").click()
    see(first, "You were right")
    see(second, "Not quite")
    expect(second.summary).to_contain_text("535")
    host.button("Reset the tally").click()
    see(host, "0 of the class predicted")
    expect(first.button("Predict and run")).to_be_visible()

    host.button("Next experiment").click()
    first.page.get_by_role("link", name="Join them").click()
    first.predict("Every 635 ms")
    see(host, "1 of the class predicted")


def test_a_student_whose_room_is_gone_carries_on(visitor):
    visitor.open("pacing", stage=False, experiment="sleep-or-period", room="GONE1")
    see(visitor, "carry on alone")
    visitor.predict("Every 535 ms")
    expect(visitor.summary).to_contain_text("535")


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
    see(visitor, "You were right")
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
    see(visitor, "A timer after each iteration")
    assert visitor.link == {"present": "true", "experiment": "sleep-or-period"}


def test_a_restart_loses_neither_the_state_nor_the_progress(new_visitor):
    with serve() as server:
        visitor = new_visitor(server.url).open("pacing", stage=False, experiment="sleep-or-period")
        visitor.predict("Every 535 ms")
        visitor.nudge("timer_ms")
        expect(visitor.summary).to_contain_text("every 635 ms")
        visitor.page.wait_for_function("localStorage['looplab.progress'].includes('sum')")
        visitor.open("pacing", **visitor.link)  # a page at rest is the harder case
    with ExitStack() as running:
        with visitor.reconnection():
            again = running.enter_context(serve(port=server.port))
        see(visitor, "You were right")
        expect(visitor.summary).to_contain_text("every 635 ms")
        visitor.nudge("work_ms")
        expect(visitor.summary).to_contain_text("every 650 ms")
        assert "Traceback" not in again.log.read_text()
