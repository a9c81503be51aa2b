"""Behind Community Cloud's kind of proxy, on a slow network, with `api/` blocked, and across a restart."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.serving import ROOT, serve, streamlit
from tests.browser.proxy import in_front_of
from tests.scenes import rows_of


@pytest.fixture(scope="module")
def plain_server():
    with serve() as running:
        yield running
        assert running.errors == []


@pytest.fixture
def proxy(plain_server):
    with in_front_of(plain_server.port) as running:
        yield running


def shows_its_timer(visitor):
    """Pacing's iteration takes its timer and 150 ms of work."""
    timer = int(visitor.box("timer_ms").input_value())
    expect(visitor.summary).to_contain_text(f"every {timer + 150:,} ms")
    return timer


def test_a_drag_fetches_scenes_and_letting_go_makes_one_run(proxy, new_visitor):
    proxy.round_trip = 0.1
    visitor = new_visitor(proxy.url)
    sent = visitor.requests_for_runs()
    page = visitor.open("pacing").page
    page.wait_for_timeout(1000)  # for the runs with which a page tells the server what it has stored
    visitor.settle()
    entries, runs, move_to = page.evaluate("history.length"), len(sent), visitor.hold("timer_ms")
    for share in (0.3, 0.75, 0.9, 0.75):
        move_to(share)
        timer = shows_its_timer(visitor)
    scenes = [path for path in proxy.asked if "/api/scene/" in path]
    assert len(scenes) == len(set(scenes)) > 3  # each once, though the hand came back
    assert (len(sent), visitor.link) == (runs, {})
    page.mouse.up()
    page.wait_for_url(f"**/~/+/pacing?timer_ms={timer}")
    visitor.settle()
    assert (len(sent), page.evaluate("history.length")) == (runs + 1, entries + 1)
    page.go_back()
    expect(visitor.box("timer_ms")).to_have_value("500")
    shows_its_timer(visitor)


@pytest.mark.parametrize("embedded", [{}, {"embed": "true"}], ids=["alone", "embedded"])
def test_shared_links_leave_out_the_clouds_prefix(proxy, new_visitor, embedded):
    site = proxy.url.removesuffix("/~/+")
    visitor = new_visitor(proxy.url).open("pacing", timer_ms=300, **embedded)
    visitor.button("Share").click()
    expect(visitor.page.locator(".copy input")).to_have_value(f"{site}/pacing?timer_ms=300")
    visitor.page.get_by_text("Embed in a course page").click()
    visitor.sees(f'<iframe src="{site}/pacing?timer_ms=300&amp;embed=true"')
    assert f"{site}/pacing?experiment=two-timers".encode() in visitor.download("Handout")


def test_the_next_stops_are_fetched_before_the_hand_reaches_them(proxy, new_visitor):
    visitor = new_visitor(proxy.url).open("pacing")
    with visitor.page.expect_response(re.compile("work_ms=250")):
        visitor.nudge("work_ms")
    expect(visitor.box("work_ms")).to_have_value("200")


def test_a_scene_that_comes_late_is_not_shown_over_a_newer_one(proxy, new_visitor):
    visitor = new_visitor(proxy.url).open("pacing")
    proxy.held["api/scene"] = 3
    move_to = visitor.hold("timer_ms")
    move_to(0.2)
    expect(visitor.stage).to_have_attribute("aria-busy", "true")
    proxy.held.clear()
    move_to(0.8)
    shows_its_timer(visitor)
    visitor.page.wait_for_timeout(3000)
    shows_its_timer(visitor)
    expect(visitor.stage).to_have_attribute("aria-busy", "false")


def test_without_the_routes_figures_and_files_still_come(proxy, new_visitor):
    proxy.blocks_api = True
    visitor = new_visitor(proxy.url).open("pacing")
    move_to = visitor.hold("timer_ms")
    move_to(0.4)
    held = shows_its_timer(visitor)  # after a pause
    move_to(0.8)
    visitor.page.mouse.up()
    assert shows_its_timer(visitor) > held
    visitor.button("Share").click()
    assert b"experiment=two-timers" in visitor.download("Handout")
    visitor.open("adam", steps=5).open_save_menu()
    assert len(rows_of(visitor.download("CSV"))) == 6


@pytest.mark.parametrize("blocked", [False, True], ids=["routes", "no routes"])
def test_a_room_and_a_run_are_followed(proxy, new_visitor, blocked):
    proxy.blocks_api = blocked
    host = new_visitor(proxy.url).open("pacing", stage=False, experiment="sleep-or-period")
    host.button("Share").click()
    host.button("Open a room").click()
    host.sees("0 joined")
    student = new_visitor(proxy.url).open("pacing", stage=False, **host.link)
    student.predict("Every 535 ms")
    host.sees("1 voted, and 1 joined")
    host.button("Reveal").click()
    expect(student.control("outcome")).to_contain_text("You were right")

    student.open("train", timer_ms=200, epochs=8, rows=100, num_buckets=1, model="mean")
    student.control("train").get_by_role("button").click()
    expect(student.summary).to_contain_text(re.compile("is training: epoch [2-8] of 8"))
    expect(student.summary).to_contain_text("The mean of vectors")
    expect(student.button("Stop")).to_be_disabled()


def test_a_page_that_only_watches_asks_for_no_run(new_visitor):
    host = new_visitor()
    sent = host.requests_for_runs()
    host.open("train", timer_ms=100, epochs=50).button("Share").click()
    host.button("Open a room").click()
    host.sees("0 joined")
    host.control("train").get_by_role("button").click()
    expect(host.summary).to_contain_text("is training")
    runs = len(sent)
    expect(host.summary).to_contain_text(re.compile(r"epoch ([3-9]|\d\d) of 50"))
    assert len(sent) == runs


def test_a_typed_rate_stays_while_tabs_and_folds_change_during_a_run(proxy, new_visitor):
    proxy.round_trip = 0.1
    visitor = new_visitor(proxy.url).open("train", timer_ms=200, epochs=50)
    visitor.type("lr", 0.02)
    visitor.control("train").get_by_role("button").click()
    expect(visitor.summary).to_contain_text("is training")
    for count, tab in enumerate(["Mistakes", "Your sentence", "Slow motion", "Compare runs"] * 3):
        visitor.tab(tab)
        visitor.page.wait_for_timeout(40 * count)  # so that the next press meets each stage of a run
        visitor.page.get_by_text("More settings").dispatch_event("click")
    visitor.tab("Learning curves")
    visitor.page.wait_for_url("**view=curves*")
    visitor.settle()
    expect(visitor.box("lr")).to_have_value("0.02")
    assert visitor.link == {"timer_ms": "200", "epochs": "50", "lr": "0.02", "view": "curves"}


def test_a_press_that_carries_old_values_undoes_nothing(proxy, new_visitor):
    visitor = new_visitor(proxy.url).open("pacing", mode="ADDITIVE")
    proxy.round_trip = 2
    visitor.button("Reset").click()
    visitor.page.wait_for_timeout(500)  # the server will have reset the mode, but the browser won't know it
    visitor.page.get_by_text("More settings").click()
    visitor.sees("Length of the run")
    proxy.round_trip = 0
    visitor.settle()
    expect(visitor.summary).to_contain_text("SIMPLE sleeps")
    assert visitor.link == {}


def test_an_uploads_scenes_reach_only_its_own_browser(proxy, new_visitor):
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"zebra one\nzebra one two\nzebra\n" * 4}
    owner, other = (new_visitor(proxy.url).open("buckets", corpus="own", batch_size=2) for _ in range(2))
    owner.page.locator("input[type=file]").set_input_files(file)
    expect(owner.stage).to_contain_text("zebra")
    answers = []
    for visitor in (owner, other):
        with visitor.page.expect_response(re.compile("batch_size=4")) as arrival:
            visitor.nudge("batch_size")
        answers.append(arrival.value)
    assert ["zebra" in answer.text() for answer in answers] == [True, False]
    assert {answer.headers["cache-control"] for answer in answers} == {"private, no-store"}
    for guess in ("", "&token=guess"):
        refused = other.page.request.get(re.sub("&token=[^&]+", guess, answers[0].url))
        assert (refused.status, "zebra" in refused.text()) == (403, False)


def test_an_open_page_outlives_a_restart_and_drops_its_scripts_at_an_upgrade(new_visitor, tmp_path):
    for part in ("engine", "lessons", ".streamlit"):
        shutil.copytree(ROOT / part, tmp_path / part, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("app.py", "looplab.py"):
        shutil.copy(ROOT / name, tmp_path)
    copy = {"command": streamlit(str(tmp_path / "app.py")), "cwd": tmp_path}
    with serve(**copy) as first:
        visitor = new_visitor(first.url).open("pacing")
        visitor.nudge("work_ms")
        visitor.button("Reset").click()
        expect(visitor.box("work_ms")).to_have_value("150")  # and the next server must not repeat that move
        visitor.page.evaluate("window.sameLoad = true")
    with visitor.reconnection(serve(port=first.port, **copy)):
        visitor.hold("timer_ms")(0.5)
        shows_its_timer(visitor)
        visitor.page.mouse.up()
        visitor.page.wait_for_url("**timer_ms=*")
        assert visitor.page.evaluate("window.sameLoad")

    for name, old, new in (
        ("pacing/views/timeline.py", "The clock is simulated", "A new caption"),
        ("kit/stage/web/save.js", '"Save"', '"A new menu"'),
    ):
        file = tmp_path / "lessons" / name
        file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with serve(port=first.port, **copy):
        visitor.sees("A new menu")
        visitor.hold("timer_ms")(0.1)  # a stop whose scene this browser has fetched before
        shows_its_timer(visitor)
        expect(visitor.stage).to_contain_text("A new caption")
