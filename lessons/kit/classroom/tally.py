"""A room's votes, on the projector and as a table."""

import streamlit as st

from looplab.lessons.kit.classroom import progress
from looplab.lessons.kit.declare.controls import short_number
from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.lecture import Question, read_number
from looplab.lessons.kit.page import news, widgets
from looplab.lessons.kit.text import markdown_as_text, without_images
from looplab.lessons.server.open_pages import Topic
from looplab.lessons.server.rooms import Room

MOST_NUMBERS = 5  # different typed answers that get a bar of their own


def counted(room: Room, question: Question) -> list[tuple[str, int, bool]]:
    """Each answer as Markdown, its votes, and whether it is right. Typed numbers come commonest first."""
    counts = room.counts(question.id)
    if question.options:
        return [(option.text, counts[option.key], option.right) for option in question.options]
    for typed in list(counts):  # 0.50 and .5 are one answer
        votes = counts.pop(typed)
        counts[short_number(read_number(typed) or 0)] += votes
    return [(number, votes, question.is_right(number)) for number, votes in counts.most_common()]


def bars(room: Room, question: Question) -> None:
    """Nothing marks the right answer until it has been revealed, and typed numbers stay hidden until then."""
    revealed, answers = question.id in room.revealed, counted(room, question)
    total = sum(votes for _, votes, _ in answers)
    shown = answers if question.options else answers[: MOST_NUMBERS * revealed]
    with st.container(key="tally", gap=None):
        for text, votes, right in shown:
            row = st.container(horizontal=True, wrap=False, vertical_alignment="center")
            row.markdown(without_images(text) + "\u00a0**✓**" * (right and revealed), width="stretch")
            row.html(
                f'<p class="tally"><i style="--share:{votes / max(total, 1):.0%}"></i><b>{votes}</b></p>'
            )
    widgets.note(f"{total} voted." if revealed else f"{total} voted, and {room.joined} joined.")


def collect(room: Room, question: Question) -> None:
    """The projector's side of a vote: the live counts, and Reveal."""
    votes = Topic(lambda: (room.counts(question.id), room.joined))
    news.redraw("votes", votes, lambda: bars(room, question))
    with st.container(horizontal=True):
        who = question.id, progress.current().browser
        st.button("Reveal", "reveal", type="primary", on_click=room.reveal, args=who)
        reset_button(room, question)


def reset_button(room: Room, question: Question) -> None:
    st.button("Reset the tally", on_click=room.reset, args=(question.id, progress.current().browser))


def table(room: Room) -> Columns:
    """A row for each answer to each question that the room was asked."""
    rows = [
        (room.code, markdown_as_text(question.text), markdown_as_text(text), "yes" if right else "no", votes)
        for question in list(room.asked.values())
        for text, votes, right in counted(room, question)
    ]
    headings = ("room", "question", "answer", "right", "votes")
    return {heading: [row[place] for row in rows] for place, heading in enumerate(headings)}
