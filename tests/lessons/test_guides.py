"""The rules that hold for every guide."""

import pytest

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.guides import guide_of, steps_to_go_on
from looplab.lessons.kit.classroom.record import Bookmark, Progress
from looplab.lessons.kit.classroom.step_scene import missing
from tests.guides import OpenStep
from tests.pages import check_scene, link_of, move, open_page, sliders, stage_of

GUIDED = [lesson for lesson in COURSE.lessons if guide_of(lesson)]
STEPS = {f"{each.path}-{n}": step for each in GUIDED for n, step in enumerate(guide_of(each).steps, 1)}


@pytest.mark.parametrize("name", STEPS)
def test_a_step_shows_what_it_names(name):
    step = OpenStep(STEPS[name])
    assert step.declared.path == name.partition("-")[0]
    controls = {control.key: control for control in step.lesson.controls}
    named = [controls[key] for key in step.declared.controls if key != "all"]
    assert all(control.applies(step.settings) for control in named)
    if (
        not step.view.refresh
    ):  # the others draw what a button has started, so the browser's tests look at them
        assert check_scene(step.scene)
        assert missing(step.view.draw(step.settings), step.declared) == []


@pytest.mark.parametrize("lesson", GUIDED, ids=lambda lesson: lesson.path)
def test_next_walks_through_a_guide_and_into_the_whole_lesson(lesson):
    app = open_page(lesson.path)
    app.button("guide").click().run()
    for number in range(1, len(guide_of(lesson).steps) + 1):
        assert link_of(app) == {"step": str(number)}
        assert not app.exception
        assert not app.warning
        app.button("next-step").click().run()
    assert "step" not in link_of(app)
    assert app.tabs
    assert not app.warning


def test_a_step_shows_only_its_own_controls_and_next_forgets_their_changes():
    app = open_page("pacing", step=1)
    assert list(sliders(app)) == list(STEPS["pacing-1"].controls)
    key, before = next(iter(sliders(app))), stage_of(app)["summary"]
    assert stage_of(move(app, key, 77))["summary"] != before
    assert link_of(app) == {"step": "1", key: "77"}
    assert link_of(app.button("next-step").click().run()) == {"step": "2"}


def test_a_step_past_the_end_gives_the_lesson_and_a_notice():
    assert "has no step 50" in open_page("pacing", step=50).warning[0].value


def test_a_student_can_go_on_with_every_unfinished_guide_and_the_latest_comes_first():
    first, second, *_ = GUIDED
    assert steps_to_go_on(Progress(), COURSE) == [(first, 1)]
    marks = {first.path: Bookmark(at=5, step=2), second.path: Bookmark(at=9, step=2)}
    assert steps_to_go_on(Progress(guides=marks), COURSE) == [(second, 2), (first, 2)]
    marks[second.path] = Bookmark(at=9, step=len(guide_of(second).steps))
    assert steps_to_go_on(Progress(guides=marks), COURSE) == [(first, 2)]
