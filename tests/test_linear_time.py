"""No text makes the server work for much longer than it takes to read it.

Python holds its interpreter lock during a regular expression, so one slow match stops every visitor's page.
"""

import re
from contextlib import suppress
from random import Random

import pytest

from looplab.engine import InputError
from looplab.lessons.kit import text
from looplab.lessons.kit.classroom.lecture_format import read_lecture
from tests.growth import expressions, near_misses, outgrows, slow_shape

# Their expressions read only what this project wrote.
OWN_TEXT = ("kit/stage/styles.py", "kit/stage/saved_page.py", "views/catalogue.py", "views/steps_table.py")
EXPRESSIONS = [each for each in expressions() if not each[0].endswith(OWN_TEXT)]


def slow_text(pattern, method):
    return slow_shape(getattr(pattern, method), near_misses(pattern, Random(0), 200))


@pytest.mark.parametrize(
    ("pattern", "method"),
    [pytest.param(p, m, id=f"{file} {m} {p.pattern[:40]!a}") for file, p, m in EXPRESSIONS],
)
def test_an_expression_takes_linear_time(pattern, method):
    assert slow_text(pattern, method) is None


@pytest.mark.parametrize(
    ("pattern", "method"),
    [
        (r"(```|~~~)[ \t]*(?=\S*(?:[&\\]|mermaid))", "findall"),
        (r"\d+\.?\d*", "fullmatch"),
        (r"\s*,", "findall"),
        (r"a*a*a*b", "match"),
    ],
)
def test_a_slow_expression_would_be_caught(pattern, method):
    assert slow_text(re.compile(pattern), method)


def test_the_search_finds_compiled_expressions_and_those_written_in_a_call():
    found = {(pattern.pattern, method) for _, pattern, method in EXPRESSIONS}
    assert {(r"packed\d+-", "match"), (r"answer\s*:(.*)", "fullmatch"), (r"[][(){}]", "findall")} <= found


def show_lecture(body):
    with suppress(InputError):
        (step,) = read_lecture(f"---\nlooplab: 1\n---\n## A\n{body}").steps
        for write in text.without_images, text.for_choice, text.for_markdown, text.markdown_as_text:
            write(step.text)
        return True
    return False


MARKS = [*"~`>*_[]()<&$\\|!#- \n", "a", "1", "2*3", "](", "![", "\\frac", "^", "{", "}", "www.", "&#"]


def test_a_lecture_takes_linear_time_from_its_file_to_the_page():
    chance = Random(0)
    parts = ["~", ">", "[", "`", *("".join(chance.choices(MARKS, k=chance.randint(1, 4))) for _ in range(40))]
    shapes = [(chance.choice(["", "2*3 ", "$"]), part, chance.choice(["", "$"])) for part in parts]
    read = [show_lecture(start + part * 10 + end) for start, part, end in shapes]
    assert sum(read) > len(shapes) / 2  # a refusal is quick, and would prove nothing
    assert [shape for shape in shapes if outgrows(show_lecture, shape, 600)] == []
