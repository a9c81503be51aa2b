"""Every view, guide step and step of the plans reads from the back of a room, at 1366×768."""

import pytest
from playwright.sync_api import expect

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.guides import guide_of
from looplab.lessons.kit.classroom.lectures import PLANS, plan
from tests.browser.checks import projector_faults

each_lesson = pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.path)


@each_lesson
def test_every_view(visitor, lesson):
    visitor.open(lesson.path, present="true")
    faults = {"opening": projector_faults(visitor)}
    for view in lesson.views:
        visitor.go(present="true", view=view.key)
        faults[view.key] = projector_faults(visitor)
    assert {name: found[:5] for name, found in faults.items() if found} == {}


def walk(host, lecture, /, **link):
    """As a room's host, who opens each step, and reveals the answer to its question."""
    host.open(lecture.steps[0].path, stage=False, **link, step=1).button("Share").click()
    host.button("Open a room").click()
    host.sees("joined")
    host.go(**host.link, present="true")
    faults = {}
    for number, step in enumerate(lecture.steps, 1):
        host.sees(f"Step {number} of")
        experiment = COURSE[step.path].experiment(step.query.get("experiment"))
        view = experiment.view if experiment else step.query.get("view", "")
        found = []
        if step.question or "experiment" in step.query:
            expect(host.control("vote")).to_contain_text("0 voted")
            found += projector_faults(host)
            host.button("Reveal").click()
            expect(host.button("Reveal")).to_have_count(0)
        found += projector_faults(host)
        faults[f"{number}, /{step.path} {view}"] = found
        if number < len(lecture.steps):
            host.control("next-step").get_by_role("button").click()
    assert {name: found[:5] for name, found in faults.items() if found} == {}


@each_lesson
def test_every_step_of_a_guide(visitor, lesson):
    walk(visitor, guide_of(lesson))


@pytest.mark.parametrize("name", PLANS)
def test_every_step_of_a_plan(visitor, name):
    walk(visitor, plan(name), lecture=name)


def test_the_measure_finds_each_kind_of_fault(visitor):
    visitor.open("pacing", present="true").page.add_style_tag(
        content=""".stage .summary { font-size: 9px !important } .stage .cell.picked { max-width: 100px }
        .stage .bar { translate: 0 500px } h1 { translate: 0 50px }"""
    )
    found = " ".join(projector_faults(visitor))
    for fault in ("9.0 px", "main panel takes", "player is not", "overlaps"):
        assert fault in found


@pytest.mark.parametrize("way", ["click", "key"])
def test_any_panel_can_take_the_whole_stage(visitor, way):
    visitor.open("adam", present="true")
    cells, rows = visitor.stage.locator(".cell:not(.stays):visible"), visitor.stage.locator(".rows")
    count = cells.count()
    if way == "click":
        visitor.button("Enlarge one panel").click()
        visitor.stage.get_by_role("button", name="Loss", exact=True).click()
    else:
        for _ in range(2):
            visitor.page.keyboard.press("f")
    expect(cells).to_have_count(1)
    expect(cells.locator(".graph")).to_contain_class("js-plotly-plot")
    assert cells.locator(".heading").text_content() == "Loss"
    assert cells.bounding_box()["width"] == rows.bounding_box()["width"]
    visitor.page.keyboard.press("Escape")
    expect(cells).to_have_count(count)
    assert count > 1


def test_the_figure_takes_the_room_of_hidden_controls(visitor):
    assert visitor.open("adam", present="true", hide="all").stage.bounding_box()["width"] > 1300


def test_the_keys_outlive_a_menu_a_typed_value_and_a_choice_of_speed(visitor):
    page = visitor.open("adam", present="true").page
    expect(page.locator(".keys span:visible")).to_have_text(
        ["Space plays · ← → step", "F enlarges", "N next"]
    )
    for act in (
        lambda: visitor.choose("surface", "Saddle"),
        lambda: (visitor.box("lr").fill("0.2"), page.keyboard.press("Enter")),
        lambda: (
            visitor.stage.get_by_label("Speed").focus(),
            visitor.stage.get_by_label("Speed").select_option("2"),
        ),
    ):
        act()
        visitor.rest()
        frame = visitor.frame
        page.keyboard.press("ArrowLeft")
        assert visitor.frame == frame - 1
    visitor.box("lr").fill("0.3")
    page.keyboard.press("n")
    page.wait_for_url("**experiment=*")
    expect(page.locator(".keys span:visible")).to_have_text(["N next", "B back"])
    page.keyboard.press("b")
    expect(visitor.box("lr")).to_have_value("0.3")
