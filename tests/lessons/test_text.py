"""Text and numbers on their way to a page or a file."""

import re
from decimal import Decimal
from html import escape

import hypothesis
import pytest
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from looplab.lessons.kit.declare.downloads import GUARD_HEADING, as_csv
from looplab.lessons.kit.stage.arithmetic import EXACT, checkable
from looplab.lessons.kit.stage.table import Cell, table
from looplab.lessons.kit.text import for_choice, format_number, markdown_as_text, without_images
from tests.scenes import rows_of


def test_a_spreadsheet_gets_no_formula_and_is_told_where_a_text_was_changed():
    rows = rows_of(as_csv({"text": ["=1+1", " @x", "-2+3", "fine"], "label": ["-1", "+1", "-x", "-0.5"]}))
    assert [list(row.values()) for row in rows] == [
        ["'=1+1", "-1", "text"],
        ["' @x", "+1", "text"],
        ["'-2+3", "'-x", "text, label"],
        ["fine", "-0.5", ""],
    ]
    assert list(rows[0])[-1] == GUARD_HEADING


def test_a_table_that_needs_no_guard_gets_no_further_column():
    assert (
        as_csv({"step": [0, 1], "loss": [-2.5, 1e-30]}) == "\ufeffstep,loss\r\n0,-2.5\r\n1,1e-30\r\n".encode()
    )


def test_markdown_loses_its_marks_and_keeps_its_symbols():
    assert markdown_as_text("**Both**: `lr * 2` < 3 and *not* a_b") == "Both: lr * 2 < 3 and not a_b"


def test_a_table_names_its_rows_and_columns():
    assert table(["", "m"], [["w₁", Cell("2", {"title": '"x"'})]]) == (
        '<table><thead><tr><td></td><th scope="col">m</th></tr></thead>'
        '<tbody><tr><th scope="row">w₁</th><td title="&quot;x&quot;">2</td></tr></tbody></table>'
    )


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.031416, "0.0314"),
        (1250.4, "1,250"),
        (-2.5e-7, "−2.5e−7"),
        (999.7, "1,000"),
        (-0.0, "0"),
        (1e400, "∞"),
    ],
)
def test_numbers_in_sentences(value, text):
    assert format_number(value) == text


def test_operands_get_more_digits_only_where_they_cancel():
    first, second, difference = checkable(lambda a, b: a - b, [3.14159, 1.000123456], [1.11111, 1.0])
    assert (first, second, difference) == ([3.14, 1.000123], [1.11, 1.0], [2.03, 0.000123])


SIZES = st.floats(1e-6, 1e6) | st.floats(-1e6, -1e-6)


@hypothesis.given(SIZES, SIZES, SIZES)
def test_a_printed_calculation_checks_on_a_calculator(a, b, c):
    hypothesis.assume(abs(a * b + c) > 1e-6 * abs(c))
    a, b, c, result = (Decimal(format(each, EXACT)) for each in checkable(lambda a, b, c: a * b + c, a, b, c))
    assert abs(a * b + c - result) <= Decimal("0.5001").scaleb(result.adjusted() - 2)


ARITHMETIC = [
    "3 - 0.1*2*3",
    "> 3",
    "3.",
    "x**2 + y**2",
    "(a+b)*(c)*2",
    "lr*m*v",
    "2*-3*4",
    "1~2 or 3~4",
    ">= 0.5",
]


@pytest.mark.parametrize(
    "typed", [*ARITHMETIC, "- 3", "+ 1", "> lr", "1) x", "# of steps", "3. It stops", "---"]
)
def test_a_choice_reaches_the_page_and_the_table_as_it_was_typed(typed):
    assert shown(for_choice(typed)) == f"<p>{escape(typed)}</p>"
    assert markdown_as_text(typed) == typed


@pytest.mark.parametrize("typed", ARITHMETIC)
def test_arithmetic_in_a_steps_text_stays_as_it_was_typed(typed):
    assert shown(without_images(f"Is it\n\n{typed}")) == f"<p>Is it</p>\n<p>{escape(typed)}</p>"


def shown(markdown):
    return MarkdownIt().enable("strikethrough").render(markdown).strip()


@pytest.mark.parametrize(
    "markdown",
    [
        "`a*b*c` and ``a*`*b`` and $a*b*c$",
        "$$\na*b\n$$",
        "```python\nw = a*b\n\n3.\n```",
        "Code:\n\n    a*b*c",
        "**well**-known, *so*. 这是**重点**内容",
        "> 3 steps are enough.\n\n1. One\n2. Two",
    ],
)
def test_code_formulas_and_real_markdown_are_left_alone(markdown):
    assert without_images(f"{markdown}\n\n2*3") == f"{markdown}\n\n2\\*3"


@pytest.mark.parametrize(
    "fence",
    ["```mermaid", "~~~~  MERMAID", "> - ```&#109;ermaid", "```~language-mermaid", "[^```a]: ~~~ mermaid"],
)
def test_no_block_of_code_becomes_a_diagram(fence):
    assert set(re.findall(r"(?:```+|~~~+) *(\w*)", without_images(f"{fence}\ngraph TD"))) == {"text"}


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (r"**$\beta_1 \cdot m_{t-1}$** grows", "β₁ · m_(t-1) grows"),
        (r"$\dfrac{\text{lr}}{\sqrt{\hat v} + \varepsilon}$", "(lr)/(√(v̂) + ε)"),
        (r"$\frac12 x^2$ or $$10^{-8} \le \Delta$$", "(1/2) x² or 10^(-8) ≤ Δ"),
        (r"$a*b*c \, \tanh(x)$", "a*b*c tanh(x)"),
        (r"$5 or $6, and `$\beta$`", r"$5 or $6, and $\beta$"),
    ],
)
def test_a_formula_becomes_plain_text(markdown, text):
    assert markdown_as_text(markdown) == text
