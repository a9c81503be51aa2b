"""The rules that hold for every lesson, a new one included."""

import ast
import re

import hypothesis
import pytest
from hypothesis import strategies as st

from looplab.lessons import catalog
from looplab.lessons.kit.classroom import handouts
from looplab.lessons.kit.declare.link_keys import page_controls
from looplab.lessons.kit.declare.settings import Settings, from_link
from looplab.lessons.kit.page import link
from looplab.lessons.kit.text import markdown_as_html
from tests.pages import check_scene, open_page, stage_of
from tests.refusals import may_refuse
from tests.strategies import links_of, settings_of

LESSONS = [catalog.COURSE[path] for path in catalog.MENU]
VIEWS = [(lesson, view) for lesson in LESSONS for view in lesson.views]
EXPERIMENTS = [(lesson, experiment) for lesson in LESSONS for experiment in lesson.experiments]

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.path)
each_experiment = pytest.mark.parametrize(
    ("lesson", "experiment"), EXPERIMENTS, ids=[e.id for _, e in EXPERIMENTS]
)


def each_view(keep):
    kept = [(lesson, view) for lesson, view in VIEWS if keep(view)]
    return pytest.mark.parametrize(("lesson", "view"), kept, ids=[f"{a.path}-{b.key}" for a, b in kept])


@each_view(lambda view: view.listed)
def test_a_view_opens_with_a_few_controls_and_no_notice(lesson, view):
    app = open_page(lesson.path, view=view.key)
    assert not app.warning
    assert view.body or stage_of(app)["summary"]
    # The optimizer and the loss say what is being studied, and the five others are its settings.
    assert (
        len([c for c in view.controls if c.applies(Settings()) and c.key not in ("optimizer", "loss")]) <= 5
    )


@each_lesson
def test_a_lesson_has_at_most_five_tabs(lesson):
    assert 1 <= len(open_page(lesson.path).tabs) <= 5


@each_view(lambda view: view.draw)
def test_a_view_is_valid_and_light(lesson, view):
    assert check_scene(view.draw(Settings())) < 100_000


@each_view(lambda view: view.draw)
@may_refuse(at_most=0.8)
@hypothesis.settings(max_examples=40)
@hypothesis.given(data=st.data())
def test_any_settings_give_a_scene_or_a_clear_refusal(lesson, view, data):
    settings = data.draw(settings_of(lesson.controls))
    assert check_scene(view.draw(settings), validate=False) < 2_000_000


@each_lesson
@hypothesis.settings(max_examples=25)
@hypothesis.given(data=st.data())
def test_any_link_opens(lesson, data):
    query = data.draw(links_of([*lesson.controls, *page_controls(lesson), link.HIDE, link.LOCK, link.ROOM]))
    query["view"] = data.draw(st.sampled_from(list(page_controls(lesson)[0].options)))
    assert open_page(lesson.path, **query).title


@pytest.mark.parametrize(
    "lesson", [each for each in LESSONS if each.snippets], ids=lambda lesson: lesson.path
)
@may_refuse(at_most=0.8)
@hypothesis.settings(max_examples=25)
@hypothesis.given(data=st.data())
def test_snippets_cover_four_frameworks_and_parse(lesson, data):
    snippets = lesson.snippets(data.draw(settings_of(lesson.controls)))
    assert {snippet.language for snippet in snippets} == {"java", "python"}
    assert {"PyTorch", "Keras", "Loop Lab"} < {snippet.framework for snippet in snippets}
    for snippet in snippets:
        if snippet.language == "python":
            ast.parse(snippet.code)


@each_lesson
def test_every_control_reads_back_its_default(lesson):
    for control in lesson.controls:
        assert control.parse(control.write(Settings()[control])) == Settings()[control], control.key
        assert control.help


@each_experiment
def test_an_experiment_has_one_right_option_and_a_reply_for_each_other(lesson, experiment):
    options = experiment.options
    assert sum(option.right for option in options) == 1
    assert len({experiment.say(option.text) for option in options}) == len(options) >= 3
    assert len({experiment.say(option.reply) for option in options}) == len(options)


@each_experiment
def test_a_goal_starts_unmet_and_can_be_met(lesson, experiment):
    assert not experiment.goal.met(experiment.start)
    assert experiment.goal.met(experiment.start.but(experiment.goal.solution))
    view = lesson.view(experiment.view)
    groups = [experiment.controls, view.controls, *view.folds.values()]
    assert set(link.write(experiment.goal.solution)) <= {control.key for group in groups for control in group}


@each_experiment
@may_refuse(at_most=0.8)
@hypothesis.settings(max_examples=15)
@hypothesis.given(data=st.data())
def test_a_goal_gives_the_same_verdict_after_a_reload_under_any_settings(lesson, experiment, data):
    moved = data.draw(settings_of(lesson.controls)).over(experiment.start.but(experiment.goal.solution))
    query = link.write({control: moved[control] for control in lesson.controls if control.key in moved.given})
    reloaded, notices = from_link(query, lesson.controls)
    assert notices == []
    assert experiment.goal.met(reloaded) == experiment.goal.met(moved)


@each_experiment
def test_the_result_is_not_sent_before_a_prediction(lesson, experiment):
    app = open_page(lesson.path, experiment=experiment.id)
    assert stage_of(app) is None
    assert not any(experiment.say(experiment.happened) in text.value for text in app.markdown)
    app.radio[0].set_value(experiment.answer.key)
    next(button for button in app.button if button.label == "Predict and run").click().run()
    assert not app.exception
    assert any("You were right" in text.value for text in app.markdown)
    assert "Your goal" in app.info[0].value


@each_lesson
def test_only_the_answer_key_has_the_answers(lesson):
    handout, key = (handouts.sheet(lesson, "http://localhost/page", answers) for answers in (False, True))
    for experiment in lesson.experiments:
        answer = re.sub("</?p>", "", markdown_as_html(experiment.say(experiment.happened))).strip()
        assert f"?experiment={experiment.id}" in handout
        assert answer in key
        assert answer not in handout
