"""One question at a time. The link holds its kind and seed, so a student can send it to someone."""

import secrets

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.classroom.exercise_text import asked, case_link, exercises_of, solution
from looplab.lessons.kit.declare.controls import Choice, Whole
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.exercise import LARGEST_SEED, Variant
from looplab.lessons.kit.page import header, link, widgets
from looplab.lessons.kit.page.addresses import address
from looplab.lessons.kit.page.footer import footer
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import for_markdown
from looplab.lessons.practice.marking import LONGEST_ANSWER, mark

SEED = Whole(
    "seed",
    "Seed",
    0,
    "Each seed gives its own numbers. A link with no keys gets a random one.",
    least=0,
    most=LARGEST_SEED,
)


def kind_control(course: Course) -> Choice:
    titles = {key: exercise.title for key, exercise in exercises_of(course).items()}
    return Choice("kind", "Kind of question", "sgd", "What to practise.", options=titles)


def show(course: Course) -> None:
    kinds, kind = exercises_of(course), kind_control(course)
    link.open_page("practice", (kind, SEED, *link.ON_EVERY_PAGE), link.write({SEED: _fresh_seed()}))
    settings, _ = link.read()
    header.share_button(header.header("Can you work it out by hand?"))
    st.html(styles_beside(__file__))
    question, name = kinds[settings[kind]].practice(settings[SEED]), f"{settings[kind]} {settings[SEED]}"
    left, right = st.container(key="practice").columns(2, gap="large")
    with left:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            widgets.draw(kind, settings)
            st.button(
                "New numbers",
                icon=":material/refresh:",
                disabled=link.fixed(SEED.key),
                on_click=lambda: link.change({SEED: _fresh_seed()}),
            )
        st.html(asked(question))
        solved = _answer_box(question, name)
    # The key keeps a solution that was opened from staying open for the next question.
    with right.expander("Worked solution", expanded=solved, key=f"solution {name} {solved}"):
        st.html(solution(question) + case_link(question, address("", {})))
    footer()


def _fresh_seed() -> int:
    return secrets.randbelow(LARGEST_SEED + 1)


def _answer_box(question: Variant, name: str) -> bool:
    """Returns whether the box holds the right answer."""
    with st.form(f"form {name}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(
            "Your answer", key=f"answer {name}", max_chars=LONGEST_ANSWER, autocomplete="off"
        )
        pressed = st.form_submit_button("Check", type="primary")
    if not (typed or pressed):
        return False
    try:
        verdict = mark(question, typed or "")
    except InputError as error:
        widgets.notice(str(error))
        return False
    (st.success if verdict.right else st.info)(for_markdown(verdict.text))
    return verdict.right
