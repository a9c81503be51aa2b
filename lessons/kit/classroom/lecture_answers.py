"""Puts a lecture's questions into a student's record in words, so that their answers can be handed in."""

import streamlit as st

from looplab.lessons.kit.classroom import progress, voting
from looplab.lessons.kit.declare.lecture import Lecture, Question, Step
from looplab.lessons.kit.text import markdown_as_text


def meet(lecture: Lecture, step: Step) -> None:
    """Remembers that this question was shown, since a room may reveal its answer after the student leaves.

    Call it wherever a step's question is drawn.
    """
    if step.question:
        st.session_state.setdefault("questions met", {})[step.question.id] = lecture.title, step


def record() -> None:
    """Writes the shown questions into the student's record.

    Right or wrong is left out until a room reveals the answer.
    """
    met: dict[str, tuple[str, Step]] = st.session_state.get("questions met", {})
    if not met:
        return
    mine = progress.current()
    for name, (title, step) in met.items():
        choices = [each.choice for each in mine.of(name).predictions]
        if choices and (question := step.question):
            withheld = voting.withheld(name)
            answers = {choice: _marked(question, choice, withheld) for choice in choices}
            mine.describe(name, title, f"{step.title}: {markdown_as_text(question.text)}", answers)


def _marked(question: Question, choice: str, withheld: bool) -> tuple[str, str]:
    option = question.option(choice)
    verdict = "" if withheld else "yes" if question.is_right(choice) else "no"
    return markdown_as_text(option.text) if option else choice, verdict
