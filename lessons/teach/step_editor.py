"""Edits one step of the draft: its words and its scene."""

from dataclasses import replace
from functools import partial

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.lecture_format import read_link, read_pointer
from looplab.lessons.kit.classroom.lecture_writer import link_of, pointer_line
from looplab.lessons.kit.classroom.step_scene import CAPTION
from looplab.lessons.kit.declare.lecture import Lecture, Step
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import widgets
from looplab.lessons.teach import checks, question_editor
from looplab.lessons.teach.fields import StepFields, filled


def show(lecture: Lecture, index: int) -> None:
    step = lecture.steps[index]
    boxes, scene = StepFields(index, lecture.steps), checks.scene_of(step)
    boxes.field(st.text_input, f"Title of step {index + 1}", "title", step.title, _titled)
    boxes.field(
        st.text_area,
        "Text, in Markdown, with formulas between \\$ signs",
        "text",
        step.text,
        lambda step, text: replace(step, text=text),
        height="content",
        placeholder="What should students look at, and what should they try?",
    )
    if opened := checks.opened(step):
        controls, panels = st.columns(2)
        with controls:
            _controls(boxes, *opened)
        with panels:
            _panels(boxes, scene)
    if "experiment" in step.query and not step.question:
        st.caption("This step is an experiment, which brings its own question, controls and goal.")
    else:
        question_editor.show(boxes)
    with st.expander("The scene's link, first frame and pointer"):
        _rare(boxes)
    with st.container():
        for problem in [*checks.mistakes_in(step, scene), *checks.advice(step, lecture)]:
            widgets.notice(checks.without_line(problem))


def _titled(step: Step, title: str) -> Step:
    return replace(step, title=filled(title, "A title"))


def _controls(boxes: StepFields, view: View, settings: Settings) -> None:
    own = [control for group in (view.controls, *view.folds.values()) for control in group]
    labels = {"all": "The usual ones"} | {each.key: each.label for each in own if each.applies(settings)}
    others = {control.key: control.label for control in COURSE[boxes.step.path].controls}
    labels |= {key: others.get(key, key) for key in boxes.step.controls if key not in labels}

    def chosen(step: Step, keys: list[str]) -> Step:
        """The choice "all" excludes single controls, so keep whichever was chosen last."""
        named = ["all"] if keys[-1:] == ["all"] else [key for key in keys if key != "all"]
        return replace(step, controls=tuple(named))

    menu = partial(st.multiselect, options=list(labels), format_func=labels.__getitem__, placeholder="None")
    boxes.field(menu, "Controls that students get", "controls", list(boxes.step.controls), chosen)


def _panels(boxes: StepFields, scene: Scene | None) -> None:
    titles = [*(panel.title for panel in scene.panels), CAPTION] if scene else []
    menu = partial(
        st.multiselect, options=list(dict.fromkeys([*titles, *boxes.step.show])), placeholder="All"
    )
    shown = list(boxes.step.show)
    boxes.field(
        menu, "Panels that show", "panels", shown, lambda step, titles: replace(step, show=tuple(titles))
    )


def _rare(boxes: StepFields) -> None:
    step = boxes.step
    about = "Paste the address of any lesson here to change the scene. Without one, the step is text alone."
    boxes.field(st.text_input, "Link", "link", link_of(step), _linked, help=about)
    boxes.field(
        partial(st.number_input, min_value=0, max_value=999_999, value=None, placeholder="The view chooses"),
        "Frame on which the player starts, counted from 0",
        "frame",
        step.frame,
        lambda step, frame: replace(step, frame=frame),
    )
    boxes.field(
        st.text_input,
        "Pointer",
        "pointer",
        pointer_line(step.pointer),
        lambda step, text: replace(step, pointer=read_pointer(text)),
        placeholder="panel > part > a few words",
        help="The part is a line's name, or a point such as `2, 0.5`. Without it, the panel is outlined.",
    )


def _linked(step: Step, text: str) -> Step:
    path, query = read_link(text)
    if mistake := next(checks.mistakes_in(Step(step.title, path=path, query=query), None), None):
        raise InputError(mistake)
    step = replace(step, path=path, query=query)
    return step if checks.opened(step) else replace(step, controls=(), show=(), frame=None, pointer=None)
