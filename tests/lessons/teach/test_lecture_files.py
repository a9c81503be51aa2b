"""A lecture as a file, in a link and in the class's folder."""

import base64
import random
import re
import tracemalloc
import zlib
from dataclasses import replace
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from looplab.engine import InputError
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom import lecture_link
from looplab.lessons.kit.classroom.guides import guide_of
from looplab.lessons.kit.classroom.lecture_format import NO_REPLY, decoded, read_lecture
from looplab.lessons.kit.classroom.lecture_writer import write_lecture
from looplab.lessons.kit.declare.experiment import Option
from looplab.lessons.kit.declare.lecture import Lecture, Pointer, Question, Step
from looplab.lessons.server.folder import class_files, class_lectures
from looplab.lessons.teach.checks import advice, mistakes
from tests.pages import ROOT, link_of, open_page

TOP = "---\nlooplab: 1\ntitle: Mine\n---\n"
EXAMPLE = re.search(r"```markdown\n(.*?)```", (ROOT / "docs/lectures.md").read_text(), re.DOTALL)[1]
LOOKALIKES = (
    *(
        "## Heading",
        "/adam?lr=1",
        "https://example.org/a",
        "controls: lr",
        "Frame: x",
        "- [x] yes",
        "* [] no",
    ),
    *(
        "Answer: no",
        "> quoted",
        "```",
        "```python",
        "```a```",
        "---",
        "\\## x",
        "\\\\answer: 1",
        "\\alpha",
        "",
    ),
)
WORDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6)
PIECES = st.sampled_from(LOOKALIKES) | WORDS
LINES = PIECES.filter(bool)
TEXTS = st.lists(st.tuples(st.sampled_from(["", "  "]), PIECES), max_size=6).map(
    lambda lines: "\n".join((indent + line).rstrip() for indent, line in lines).strip()
)
PARAGRAPHS = st.lists(LINES, min_size=1, max_size=3).map("\n".join)
NUMBERS = st.floats(allow_nan=False, allow_infinity=False)
OPTIONS = st.tuples(
    st.builds(Option, st.just("a"), PIECES, PARAGRAPHS | st.just(NO_REPLY)),
    st.builds(Option, st.just("b"), PIECES),
)
QUESTIONS = st.builds(Question, PARAGRAPHS, OPTIONS, explanation=PARAGRAPHS) | st.builds(
    Question, PARAGRAPHS, number=NUMBERS, tolerance=NUMBERS.map(abs)
)
STEPS = st.builds(
    Step,
    LINES,
    TEXTS,
    path=st.sampled_from(["", "adam"]),
    query=st.dictionaries(st.sampled_from(["loss", "text"]), st.text(max_size=8)),
    controls=st.sampled_from([(), ("all",), ("lr", "beta1")]),
    show=st.lists(WORDS, max_size=2).map(tuple),
    frame=st.none() | st.integers(0, 99),
    pointer=st.sampled_from([None, Pointer("Loss"), Pointer("Loss", "", "a > b")]),
    question=st.none() | QUESTIONS,
)


@settings(max_examples=200, deadline=None)
@given(st.builds(Lecture, LINES, st.lists(STEPS, max_size=3).map(tuple)))
def test_what_is_written_reads_back_the_same(lecture):
    assert read_lecture(write_lecture(lecture)) == lecture


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.path)
def test_a_guide_can_be_copied_into_a_lecture(lesson):
    assert read_lecture(write_lecture(guide_of(lesson))) == guide_of(lesson)


@pytest.mark.parametrize(
    "step",
    [
        Step(""),
        Step("A", "x" * 60_000),
        Step("A", pointer=Pointer("a > b")),
        Step("A", "B", question=Question("", number=1)),
    ],
    ids=["no title", "too long", "a panel with >", "no question"],
)
def test_what_would_not_read_back_is_refused(step):
    with pytest.raises(InputError):
        write_lecture(Lecture("Mine", (step,)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_in_other_letter_case_reads_the_same(encoding):
    text = EXAMPLE + "\nWhat is it?\nanswer: 2 ± 0.5\n"
    shouted = re.sub(
        r"looplab|title|/adam\?\w+|controls: lr|show:|point:|\[x\]|answer:", lambda m: m[0].upper(), text
    )
    assert read_lecture(decoded(shouted.replace("\n", "\r\n").encode(encoding))) == read_lecture(text)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("## A\n```\n## B\n", "Line 6: This block of code is never closed"),
        ("## A\n/adam?step=2\n", "Line 6: A step's link holds settings"),
        ("## A\n/layouts?text=100%beef\n", "Line 6: This is not an address"),
        ("## A\n" * 61, "Line 65: A lecture may have 60 steps"),
    ],
)
def test_a_mistake_in_the_format_gets_its_line(body, message):
    with pytest.raises(InputError, match=message):
        read_lecture(TOP + body)


def test_a_pasted_address_leaves_its_host_and_room_behind():
    (step,) = read_lecture(TOP + "## A\nhttps://example.org/lab/adam?lr=0.5&room=ABC&present=true").steps
    assert (step.path, step.query) == ("adam", {"lr": "0.5"})


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("/nowhere", "Line 6: No lesson is at /nowhere"),
        ("\n/adam?optimiser=sgd", "Line 7: “optimiser” is not a setting of /adam. Did you mean optimizer?"),
        ("/adam?lr=fast", "Line 6: lr can't be “fast”"),
        ("/adam\ncontrols: lr, speed", "Line 7: “speed” is not a control of /adam"),
        ("/adam\nframe: 1\nshow: Cost", "Line 8: This scene has no “Cost”"),
        ("/adam\npoint: Cost > > here", "Line 7: This scene has no “Cost”"),
        ("controls: lr", "Line 6: The controls would not be used"),
        ("/adam?experiment=first-step\nWhy?\nanswer: 1", "Line 5: The question would not be used"),
    ],
)
def test_a_mistake_about_the_course_gets_its_line(lines, message):
    (mistake,) = mistakes(read_lecture(f"{TOP}## A\n{lines}"))
    assert mistake.startswith(message)


def test_the_manuals_example_and_the_plans_have_no_mistakes():
    plans = [file.read_text() for file in ROOT.glob("lessons/kit/classroom/plans/*.md")]
    assert [mistakes(read_lecture(text)) for text in (EXAMPLE, *plans)] == [[], [], []]


def test_the_same_words_with_another_answer_are_another_question():
    first = Step("A", question=Question("What is the loss?", number=1))
    second = replace(first, question=replace(first.question, number=2))
    assert first.question.id != second.question.id
    assert list(advice(first, Lecture("Mine", (first, second)))) == []
    assert "this very question" in next(advice(first, Lecture("Mine", (first, first))))


def packed(data):
    return "packed1-" + base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")


def test_a_link_holds_a_lecture_and_says_when_it_is_cut_short_or_newer():
    name = packed(EXAMPLE.encode())
    assert lecture_link.unpack(lecture_link.pack(read_lecture(EXAMPLE))) == read_lecture(EXAMPLE)
    assert open_page("adam", lecture=name, step=1).title[0].value == "From SGD to Adam"
    for cut in range(1, 9):
        with pytest.raises(InputError, match="cut short"):
            lecture_link.unpack(name[:-cut])
    with pytest.raises(InputError, match="later version"):
        lecture_link.unpack(name.replace("packed1", "packed2"))


def test_a_link_is_limited_before_and_while_it_is_unpacked():
    with pytest.raises(InputError, match="too long for a link"):
        lecture_link.pack(Lecture("Mine", (Step("A", random.Random(0).randbytes(8000).hex()),)))
    name = packed(b" " * 5_000_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="this link holds more"):
        lecture_link.unpack(name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_a_step_leads_only_to_a_lesson():
    app = open_page("pacing", lecture=packed(f"{TOP}## A\n/teach".encode()), step=1)
    assert "No lesson is at" in app.warning[0].value


def test_the_class_folder_offers_lectures_and_keeps_them_out_of_the_data(tmp_path, monkeypatch):
    (tmp_path / "Week 1.MD").write_bytes(EXAMPLE.encode("utf-16"))
    (tmp_path / "README.md").write_text("# About this folder")
    (tmp_path / "texts.txt").write_text("a short text")
    monkeypatch.setenv("LOOPLAB_DATA", str(tmp_path))
    (file,) = class_lectures()
    assert [each.name for each in (file, *class_files())] == ["Week 1.MD", "texts.txt"]
    assert open_page("adam", lecture=file.key, step=1).title[0].value == "From SGD to Adam"


@pytest.mark.parametrize("name", ["optimizers", "text-models"])
def test_next_walks_through_a_plan(name):
    app = open_page("adam", lecture=name, step=1)
    for number in range(1, 8):
        assert link_of(app) == {"lecture": name, "step": str(number)}
        assert not app.exception
        assert not app.warning
        app.button("next-step").click().run()


@pytest.mark.parametrize(
    "nested",
    [
        lambda levels: ">" * levels + " a",
        lambda levels: "- " * levels + "a",
        lambda levels: "[" * levels + "a" + "]" * levels,
        lambda levels: "$" + "{\n" * levels + "$",
        lambda levels: "*a " * levels + "b" + " a*" * levels,
        lambda levels: "Why?\n- [x] " + ">" * levels + "\n- [ ] No",
    ],
    ids=["quotes", "lists", "brackets", "braces", "emphasis", "in a choice"],
)
def test_nesting_has_a_limit(nested):
    assert read_lecture(f"{TOP}## A\n\n{nested(50)}").steps
    for levels in 51, 9_000:
        with pytest.raises(InputError, match="Line 7: A paragraph may have 50 levels"):
            read_lecture(f"{TOP}## A\n\n{nested(levels)}")


def test_rules_blanks_and_many_brackets_in_a_row_are_not_nesting():
    assert read_lecture(f"{TOP}## A\n{'- ' * 80}\n{'_' * 200}\n{'(a) **b** [0, 1) ' * 200}").steps


def test_a_choice_that_looks_like_markdown_is_offered_as_it_was_typed():
    choices = ["3 - 0.1*2*3", "> lr", "3.", "- 3"]
    body = "## A\nWhich?\n- [x] " + "\n- [ ] ".join(choices)
    offered = open_page("adam", lecture=packed(f"{TOP}{body}".encode()), step=1).radio[0].options
    assert [MarkdownIt().render(each) for each in offered] == [f"<p>{escape(each)}</p>\n" for each in choices]


def test_a_short_link_that_holds_a_long_run_of_tildes_opens():
    name = packed(f"{TOP}## A\n{'~' * 59_900}".encode())
    assert len(name) < 200
    assert any("~" * 59_900 in each.value for each in open_page("adam", lecture=name, step=1).markdown)
