"""The link and the stage."""

import pytest
from playwright.sync_api import expect

X_RANGE = "document.querySelector('.graph').layout.xaxis.range"


def test_back_and_forward_walk_through_the_changes(visitor):
    visitor.open("pacing")
    for period in ("700", "750"):
        visitor.nudge("work_ms")
        expect(visitor.summary).to_contain_text(f"every {period} ms")
    visitor.page.go_back()
    expect(visitor.summary).to_contain_text("every 700 ms")
    expect(visitor.box("work_ms")).to_have_value("200")
    visitor.page.go_back()
    expect(visitor.summary).to_contain_text("every 650 ms")
    visitor.page.go_forward()
    expect(visitor.summary).to_contain_text("every 700 ms")


def test_back_twice_at_once_and_back_to_a_bare_address(visitor):
    page = visitor.open("buckets").page
    for count in ("5", "6"):
        visitor.nudge("num_buckets")
        page.wait_for_url(f"**num_buckets={count}*")
    page.evaluate("addEventListener('popstate', () => setTimeout(() => history.back(), 5), {once: true})")
    page.go_back()
    expect(visitor.box("num_buckets")).to_have_value("4")
    entries = page.evaluate("history.length")
    page.go_back()  # the lesson's opening was written into this one
    page.wait_for_url("**batch_size=4*")
    visitor.settle()
    assert page.evaluate("history.length") == entries


def test_quick_changes_are_all_kept_and_reset_undoes_them(visitor):
    visitor.open("pacing")
    for key in ("work_ms", "timer_ms"):
        visitor.control(key).get_by_role("slider").press("ArrowRight")
    visitor.choose("mode", "ADDITIVE")
    expect(visitor.summary).to_contain_text("ADDITIVE sleeps 400 ms an iteration and repeats every 600")
    visitor.settle()
    assert visitor.link == {"work_ms": "200", "timer_ms": "600", "mode": "ADDITIVE"}
    visitor.button("Reset").click()
    expect(visitor.summary).to_contain_text("SIMPLE sleeps 500 ms an iteration and repeats every 650")
    expect(visitor.box("work_ms")).to_have_value("150")
    assert visitor.link == {}


def test_zoom_and_the_scrubber_survive_a_change(visitor):
    page = visitor.open("pacing").page
    box = page.locator(".nsewdrag").first.bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 52, steps=5)
    page.mouse.up()
    expect(visitor.button("Reset zoom")).to_be_visible()
    visitor.button("Step back").click()
    zoomed, frame = page.evaluate(X_RANGE), visitor.frame
    with visitor.redraw():
        visitor.nudge("work_ms")
    with visitor.redraw():
        visitor.type("work_ms", 123)
    visitor.page.get_by_text("More settings").click()  # this runs the whole page
    visitor.page.get_by_text("Length of the run").wait_for()
    assert (page.evaluate(X_RANGE), visitor.frame) == (zoomed, frame)
    visitor.button("Reset zoom").click()
    page.wait_for_function(f"{X_RANGE}[0] === 0")


def test_a_locked_link_works_in_a_course_page(visitor, tmp_path):
    visitor.open("pacing", work_ms=35, lock="work_ms", hide="jitter").button("Share").click()
    visitor.page.get_by_text("Embed in a course page").click()
    frame_code = visitor.page.get_by_role("dialog").locator("code").inner_text()
    (course := tmp_path / "course.html").write_text(frame_code)
    visitor.page.goto(course.as_uri())
    inside = visitor.page.frame_locator("iframe")
    expect(inside.locator(".summary")).to_contain_text("every 535 ms")
    expect(inside.locator(".st-key-work_ms").get_by_role("slider")).to_be_disabled()
    expect(inside.locator(".st-key-jitter")).to_have_count(0)
    inside.locator(".st-key-timer_ms").get_by_role("slider").press("ArrowRight")
    expect(inside.locator(".summary")).to_contain_text("every 635 ms")


def test_a_lock_reaches_the_stages_own_buttons(visitor):
    visitor.open("adam", lock="angle")
    expect(visitor.button("Rotate")).to_be_disabled()
    expect(visitor.button("3-D")).to_be_enabled()


def test_the_shared_link_has_the_latest_change(visitor):
    visitor.open("pacing")
    with visitor.redraw():
        visitor.nudge("work_ms")
    visitor.button("Share").click()
    expect(visitor.page.get_by_label("Link to this page")).to_have_value(f"{visitor.base}/pacing?work_ms=200")
    expect(visitor.page.get_by_alt_text("QR code")).to_be_visible()
    visitor.button("Copy link").click()
    expect(visitor.button("Copied")).to_be_visible()


def test_a_reload_fetches_little(visitor):
    sizes, network = [], visitor.page.context.new_cdp_session(visitor.page)
    network.send("Network.enable")
    visitor.open("adam")
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    visitor.page.reload()
    visitor.page.locator(".stage[data-drawn] .scatterlayer path").first.wait_for(state="attached")
    assert 0 < sum(sizes) < 100_000


@pytest.mark.parametrize(
    ("path", "query", "button", "other"),
    [
        ("buckets", {"num_buckets": "3", "rule": "best"}, "Train with these settings", "train"),
        ("buckets", {"lecture": "text-models", "step": "2"}, "Next", "layouts"),
    ],
)
def test_back_returns_from_another_page_to_the_link_that_was_left(visitor, path, query, button, other):
    visitor.open(path, stage=False, **query).button(button).click()
    visitor.page.wait_for_url(f"**/{other}?*")
    visitor.settle()
    visitor.page.go_back()
    visitor.page.wait_for_url(f"**/{path}?*")
    assert visitor.link == query


def test_a_component_outlives_its_twin_from_the_last_run(visitor):
    called = visitor.open("pacing").page.evaluate(
        """async () => {
            const fetched = performance.getEntriesByType("resource");
            const script = fetched.find(({ name }) => name.endsWith("/twins.js"));
            const [{ call }, called] = [await import(script.name), []];
            const mount = (data, isOnPage = true) => {
                const parentElement = document.createElement("div");
                parentElement.className = "st-key-twin";
                parentElement.dataset.testid = "stElementContainer";
                if (isOnPage) document.body.append(parentElement);
                const cleanUp = call(({ data }) => void called.push(data), { parentElement, data });
                return () => (parentElement.remove(), cleanUp());
            };
            const removeOlder = mount("older");
            mount("new");
            await removeOlder();
            mount("gone", false);
            await mount("old")();
            return called;
        }"""
    )
    assert called == ["older", "new", "old", "new"]
