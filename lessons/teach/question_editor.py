"""Edits a step's question."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from string import ascii_lowercase
from typing import Any

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.classroom.lecture_format import MOST_OPTIONS, NO_REPLY, read_answer
from looplab.lessons.kit.declare.controls import short_number
from looplab.lessons.kit.declare.experiment import Option
from looplab.lessons.kit.declare.lecture import Question, Step
from looplab.lessons.kit.page import link
from looplab.lessons.teach.fields import StepFields, filled

WITH_CHOICES = Question("What will happen?", (Option("a", ""), Option("b", "", NO_REPLY)))
WITH_NUMBER = Question("What is the value?", number=0.0)


def show(boxes: StepFields) -> None:
    question = boxes.step.question
    if question is None:
        with st.container(horizontal=True):
            for label, new in (("choices", WITH_CHOICES), ("a number", WITH_NUMBER)):
                boxes.button(
                    f"Add a question with {label}", partial(replace, question=new), icon=":material/add:"
                )
        return
    with st.container(border=True):
        worded = _on_question(lambda question, text: replace(question, text=filled(text, "A question")))
        boxes.field(st.text_area, "Question", "question", question.text, worded, height=68)
        if question.number is None:
            _choices(boxes, question)
        else:
            answer = f"{short_number(question.number)} ± {short_number(question.tolerance)}"
            label = "Right answer, such as 0.25 or 0.25 +- 0.01. With no margin, it must be within 1%."
            boxes.field(st.text_input, label, "answer", answer, _on_question(read_answer))
        explained = _on_question(lambda question, text: replace(question, explanation=text))
        label = "Explanation, which shows with the answer (optional)"
        boxes.field(st.text_area, label, "explanation", question.explanation, explained, height=68)
        with st.container(horizontal=True):
            if 0 < len(question.options) < MOST_OPTIONS:
                longer = partial(
                    _on_question(_with_options), entry=[*question.options, Option("", "", NO_REPLY)]
                )
                boxes.button("Add a choice", longer, icon=":material/add:")
            boxes.button("Remove the question", partial(replace, question=None), icon=":material/delete:")


def _on_question(edit: Callable[[Question, Any], Question]) -> Callable[..., Step]:
    return lambda step, entry: replace(step, question=step.question and edit(step.question, entry))


def _choices(boxes: StepFields, question: Question) -> None:
    for option in question.options:
        key, name = option.key, f"Choice {option.key.upper()}"
        text, reply, remove = st.columns([6, 6, 1], vertical_alignment="bottom")
        with text:
            boxes.field(
                st.text_input, name, f"choice-{key}", option.text, _on_question(partial(_worded, key))
            )
        if option.right:
            reply.markdown("**✓ This is the right one.**")
            continue
        with reply:
            label, replied = f"Reply to {key.upper()} (optional)", _on_question(partial(_replied, key))
            boxes.field(st.text_input, label, f"reply-{key}", " ".join(option.reply.split()), replied)
        with remove:
            without = partial(_on_question(_without), entry=key)
            few = len(question.options) <= 2
            boxes.button(
                f"✕ {key.upper()}",
                without,
                help=f"Remove choice {key.upper()}",
                disabled=few,
                type="tertiary",
            )
    keys = [option.key for option in question.options]
    right = next(option.key for option in question.options if option.right)
    buttons = partial(st.radio, options=keys, format_func=str.upper, horizontal=True)
    boxes.field(buttons, "The right choice", "right", right, _on_question(_with_right))


def _with_options(question: Question, options: Sequence[Option]) -> Question:
    lettered = (replace(option, key=key) for key, option in zip(ascii_lowercase, options, strict=False))
    return replace(question, options=tuple(lettered))


def _worded(key: str, question: Question, text: str) -> Question:
    return _with_options(question, [replace(o, text=text) if o.key == key else o for o in question.options])


def _replied(key: str, question: Question, text: str) -> Question:
    reply = text.strip() or NO_REPLY
    return _with_options(question, [replace(o, reply=reply) if o.key == key else o for o in question.options])


def _without(question: Question, key: str) -> Question:
    return _with_options(question, [option for option in question.options if option.key != key])


def _with_right(question: Question, key: str) -> Question:
    """Makes this choice the right one. Its reply said why it was wrong, so the reply is removed."""
    chosen = question.option(key)
    if chosen is None:
        raise InputError("That choice has been removed.")
    options = [replace(o, reply="" if o is chosen else o.reply or NO_REPLY) for o in question.options]
    if chosen.reply.strip():
        link.tell(
            f"Choice {key.upper()} is now the right one, so its reply was removed. **Undo** brings it back."
        )
    return replace(question, options=tuple(options))
