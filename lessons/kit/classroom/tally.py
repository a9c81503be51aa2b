"""A room's votes, on the projector and as a table."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime

import streamlit as st

from looplab.lessons.kit.classroom import progress
from looplab.lessons.kit.declare.controls import short_number
from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.lecture import Question, read_number
from looplab.lessons.kit.page import news, widgets
from looplab.lessons.kit.text import for_choice, markdown_as_text
from looplab.lessons.server.open_pages import Topic
from looplab.lessons.server.rooms import Poll, Room

MOST_NUMBERS = 5  # different typed answers that get a bar of their own
HEADINGS = ("room", "question", "answer", "right", "votes", "round", "opened")


def count_rows(question: Question, counts: Counter[str]) -> list[tuple[str, int, bool]]:
    """Each answer as Markdown, its votes, and whether it is right. Typed numbers come commonest first."""
    if question.options:
        return [(option.text, counts[option.key], option.right) for option in question.options]
    numbers: Counter[float] = Counter()
    for typed, votes in counts.items():  # 0.50 and .5 are one answer
        numbers[read_number(typed) or 0] += votes
    commonest = sorted(numbers.items(), key=lambda each: (-each[1], each[0]))
    return [(short_number(number), votes, question.is_right(repr(number))) for number, votes in commonest]


def bars(room: Room, question: Question) -> None:
    """Until the reveal nothing marks the right answer, and the counts show only if the host asks for them."""
    poll = room.poll(question.id) or Poll(question)
    answers, has_counts = count_rows(question, poll.counts), poll.out or poll.shows_counts
    total = sum(votes for _, votes, _ in answers)
    with st.container(key="tally", gap=None):
        for text, votes, right in answers if question.options else answers[: MOST_NUMBERS * has_counts]:
            row = st.container(horizontal=True, wrap=False, vertical_alignment="center")
            row.markdown(for_choice(text) + "\u00a0**✓**" * (right and poll.out), width="stretch")
            share, count = (votes / max(total, 1), str(votes)) if has_counts else (0, "?")
            row.html(f'<p class="tally"><i style="--share:{share:.0%}"></i><b>{count}</b></p>')
    widgets.note(f"{total} voted." if poll.out else f"{total} voted, and {room.joined} joined.")


def collect(room: Room, question: Question) -> None:
    """The host's view of an open vote: how many have voted, and the Reveal button."""
    votes = Topic(lambda: (room.revision, room.joined))
    news.redraw("votes", votes, lambda: bars(room, question))
    poll, who = room.poll(question.id), (question.id, progress.current().browser)
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Reveal", "reveal", type="primary", on_click=room.reveal, args=who)
        if poll and poll.shows_counts:
            st.button("Hide the counts", on_click=room.show_counts, args=(*who, False))
            again_button(room, question)
        else:
            st.button("Show the counts", on_click=room.show_counts, args=(*who, True))


def again_button(room: Room, question: Question) -> None:
    who, about = (question.id, progress.current().browser), "The votes so far stay in the tallies."
    st.button("Vote again", on_click=room.vote_again, args=who, help=about)


def table(rooms: Iterable[Room]) -> Columns:
    """A row for each answer, in each round, to each question that the rooms were asked."""
    rows = [
        (
            room.code,
            markdown_as_text(poll.question.text),
            markdown_as_text(text),
            "yes" if right else "no",
            votes,
            number,
            f"{datetime.fromtimestamp(room.opened_at, UTC):%Y-%m-%d %H:%M} UTC",
        )
        for room in rooms
        for poll in list(room.polls.values())
        for number, counts in enumerate(poll.rounds or [Counter()], 1)
        for text, votes, right in count_rows(poll.question, counts)
    ]
    return {heading: [row[column] for row in rows] for column, heading in enumerate(HEADINGS)}
