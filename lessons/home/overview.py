"""The training loop as a diagram to click into, and a student's way through the experiments."""

from functools import partial

import streamlit as st

from looplab.lessons import catalog
from looplab.lessons.home.sketches import sketch
from looplab.lessons.kit.classroom import progress, share
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.page import header, link
from looplab.lessons.kit.stage.styles import styles_beside

LOOP = {
    "text": ("Text", "Labelled sentences, long and short. Bring your own."),
    "buckets": ("Buckets", "Batch texts of like length, so less of a batch is padding."),
    "layouts": ("Tensor", "Lay a batch's word vectors out as one block of numbers."),
    "activations": ("Model", "An LSTM reads on; activations decide what it keeps."),
    "adam": ("Adam", "Turn the gradient of the loss into a step for every weight."),
}
BESIDE = {
    "train": ("Train", "Run the whole loop on a real classifier, and see what each choice does."),
    "pacing": ("Pacing", "An aside: slow the loop down, so that a class can watch it."),
}


def show() -> None:
    link.open_page("")
    lessons = {path: catalog.load(path) for path in catalog.MENU}
    row = header.header("What are the parts of a training loop?")
    if header.tool(row, "Share", "qr_code_2"):
        share.dialog("", link.read()[0])
    st.html(styles_beside(__file__))
    _way_in(lessons)
    with st.container(key="loop", horizontal=True):
        for part, words in LOOP.items():
            _card(part, *words, lessons.get(part))
    st.html('<p class="return"><span>then again, with the next batch and better weights</span></p>')
    with st.container(key="beside", horizontal=True):
        for part, words in BESIDE.items():
            _card(part, *words, lessons.get(part))
    _record(lessons)
    progress.sync()


def _way_in(lessons: dict[str, Lesson]) -> None:
    mine = progress.current()
    course = [(path, experiment) for path, lesson in lessons.items() for experiment in lesson.experiments]
    left = [(path, experiment) for path, experiment in course if not mine.of(experiment.id).choice]
    row = st.container(key="way-in", horizontal=True, vertical_alignment="center")
    if len(left) == len(course):
        row.markdown(
            f"Click a part to explore it, or predict your way through {len(course)} short experiments."
        )
    else:
        goals = sum(mine.of(experiment.id).goal for _, experiment in course)
        row.markdown(
            f"Experiments tried: {len(course) - len(left)} of {len(course)}. Goals reached: {goals}."
        )
    if left:
        path, experiment = left[0]
        label = "Start here" if len(left) == len(course) else f"Go on: {experiment.title}"
        page = f"lessons/{path}/page.py"
        row.page_link(
            page, label=label, icon=":material/play_arrow:", query_params={"experiment": experiment.id}
        )


def _card(part: str, name: str, purpose: str, lesson: Lesson | None) -> None:
    card = st.container(key=f"part-{part}", gap=None)
    tried = [bool(progress.current().of(each.id).choice) for each in lesson.experiments] if lesson else []
    dots = "".join("●" if done else "○" for done in tried)
    count = f'<small role="img" aria-label="{sum(tried)} of {len(tried)} experiments tried">{dots}</small>'
    if lesson:
        card.page_link(f"lessons/{part}/page.py", label=name)
    else:
        card.page_link("lessons/buckets/page.py", label=name, query_params={"corpus": "own"})
    card.markdown(
        f"<div>{sketch(part)}<p>{purpose}</p>{count if tried else ''}</div>", unsafe_allow_html=True
    )


def _record(lessons: dict[str, Lesson]) -> None:
    fold = st.expander("All experiments, and your answers to hand in", key="record", on_change=link.keep)
    if not fold.open:
        return
    mine = progress.current()
    lists = fold.container(horizontal=True, gap="medium")
    for path, lesson in lessons.items():
        column = lists.container(gap=None, width=300)
        column.subheader(catalog.MENU[path], anchor=False)
        for each in lesson.experiments:
            label, icon = progress.marked(each.title, mine.of(each.id))
            column.page_link(
                f"lessons/{path}/page.py", label=label, icon=icon, query_params={"experiment": each.id}
            )

    with fold:
        _hand_in(lessons)


@st.fragment
def _hand_in(lessons: dict[str, Lesson]) -> None:
    mine = progress.current()

    def renamed() -> None:
        mine.rename(st.session_state["name"])

    row = st.container(horizontal=True, vertical_alignment="bottom")
    about = "It goes on each row of the file. Your answers are saved in this browser only, with no account."
    row.text_input(
        "Your name", mine.name, progress.LONGEST_TEXT, key="name", help=about, on_change=renamed, width=300
    )
    table = partial(progress.table, mine, lessons.values())
    row.download_button("Download my answers", table, "looplab-answers.csv", "text/csv", on_click="ignore")
    progress.sync("memory-name")
