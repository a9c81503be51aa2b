"""A step's question, and the verdict on an answer to it."""

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.classroom import progress, tally, voting
from looplab.lessons.kit.declare.controls import short_number
from looplab.lessons.kit.declare.lecture import Question
from looplab.lessons.kit.model.typed_numbers import read_number
from looplab.lessons.kit.page import widgets
from looplab.lessons.kit.text import code, for_choice, for_markdown, without_images

LONGEST_NUMBER = 30


def show(question: Question) -> None:
    standing = voting.standing(question.id)
    with st.container(key="step-question", gap="xsmall"):
        if standing.phase == "ask":
            _ask(question)
        elif standing.phase in ("wait", "hidden"):
            voting.wait(question.id, standing)
        elif standing.phase == "collect" and standing.room:
            with st.container(key="vote", gap="xsmall"):
                st.markdown(without_images(question.text))
                tally.collect(standing.room, question)
        elif standing.phase == "result":
            st.markdown(without_images(verdict(question, standing.choice)))
            if standing.room is None:
                st.button("Answer again", on_click=progress.try_again, args=(question.id,), type="tertiary")
            elif standing.hosting:
                tally.bars(standing.room, question)
                tally.again_button(standing.room, question)
        progress.warn_if_not_kept()


def verdict(question: Question, choice: str) -> str:
    """Markdown that repeats the question, and gives the student's answer and the right one."""
    option = question.option(choice)
    chosen = option.text if option else code(choice)
    right = next((each.text for each in question.options if each.right), short_number(question.number or 0))
    if not choice:
        lines = [f"**The answer:** {right}"]
    elif question.is_right(choice):
        lines = [f"**:material/check: You were right:** {chosen}"]
    else:
        lines = [
            f"**Not quite.** You said: {chosen}",
            option.reply if option else "",
            f"**The answer:** {right}",
        ]
    return "\n\n".join(line for line in (question.text, *lines, question.explanation) if line.strip())


def _fault(question: Question, choice: str) -> str:
    """Why the entry can't be used as an answer, in Markdown. It is empty if the entry can be used."""
    if not choice:
        return "Choose one of the answers first." if question.options else "Type a number first."
    if question.options:
        return ""
    if len(choice) > LONGEST_NUMBER:
        return f"A number may have up to {LONGEST_NUMBER} characters."
    try:
        read_number(choice)
    except InputError as error:
        return for_markdown(str(error))
    return ""


def _ask(question: Question) -> None:
    key, label = f"answer-{question.id}", without_images(question.text)

    def answered() -> None:
        choice = (st.session_state[key] or "").strip()
        widgets.refuse(key, _fault(question, choice) or voting.answer(question.id, choice))

    with st.form(f"form-{question.id}", border=False):
        if question.options:
            texts = {option.key: for_choice(option.text) for option in question.options}
            st.radio(label, list(texts), index=None, format_func=texts.__getitem__, key=key)
        else:
            st.text_input(label, key=key, placeholder="a number", autocomplete="off")
        widgets.refusal(key)
        st.form_submit_button("Check my answer", on_click=answered)
