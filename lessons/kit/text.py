"""Keeping users' text as text, wherever it goes, and writing numbers for people."""

import html
import math
import re
from decimal import ROUND_HALF_UP, Decimal

from looplab.lessons.kit.formula_text import formula_as_text
from looplab.lessons.kit.markdown import PARSER, blocks, pieces, spans

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_FENCE = re.compile(r"(`{3,}+|~{3,}+)[ \t]*+")
_MAY_SPELL_MERMAID = re.compile(r"[&\\]|mermaid", re.IGNORECASE)
# Scripts without spaces are left out, since their emphasis always stands between two letters.
_OPERAND = "0-9A-Za-zÀ-ɏͰ-Ͽ²³¹⁰-₉"
_OPERATOR = re.compile(rf"(?<=[{_OPERAND})\]%])(?:\*\*?|~)(?=[{_OPERAND}(\[√]|[-−.][0-9])")
_LONE_NUMBER = re.compile(r"^(?:>=? *+[-−]?[0-9.][0-9.,e%-]*+|[0-9]++\.) *+$", re.MULTILINE)
_BLOCK_MARK = re.compile(r"[0-9]++[.)](?!\S)|>|#++(?!\S)|[-+*](?!\S)|[-*_]{3,}+$|~~~")


def clip(text: str, longest: int) -> str:
    """One line of at most `longest` characters."""
    line = " ".join(text[: 4 * longest].split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def code(text: str, longest: int = 60) -> str:
    """For Markdown. Only inside a code span does Streamlit leave links, emoji and maths alone."""
    return "`" + (clip(text, longest).replace("`", "ˋ") or " ") + "`"


def for_markdown(text: str) -> str:
    """A sentence that may quote a user. Streamlit looks for emoji and addresses even in escaped text.

    So an invisible character, the word joiner, follows each mark that could begin one.
    """
    escaped = _escaped(" ".join(text.split()))
    return re.sub(r"([:@]|(?<=www\\)\.)(?=\S)", "\\1\u2060", escaped, flags=re.IGNORECASE)


def _escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", text)


def without_images(markdown: str) -> str:
    """For a stranger's Markdown. Streamlit shows its HTML as text, but would fetch its images.

    It would also draw a block of Mermaid code as a diagram, and that can hold images too.
    """
    lines = _arithmetic_kept(markdown).replace("![", "!\u2060[").split("\n")
    return "\n".join(_without_diagram(line) for line in lines)


def _without_diagram(line: str) -> str:
    fence = _FENCE.search(line)
    return _FENCE.sub(r"\1text ", line) if fence and _MAY_SPELL_MERMAID.search(line, fence.end()) else line


def for_choice(markdown: str) -> str:
    """For one of a question's choices, which is never a list, a quote or a heading, however it begins."""
    return without_images(_no_block(markdown.strip()))


def _no_block(line: str) -> str:
    if not _BLOCK_MARK.match(line):
        return line
    digits = len(line) - len(line.lstrip("0123456789"))
    return f"{line[:digits]}\\{line[digits:]}"


def _arithmetic_kept(markdown: str) -> str:
    """Markdown would read 0.1*2*3 as emphasis, a line "> 3" as a quote, and a line "3." as a list."""
    if not (_OPERATOR.search(markdown) or _LONE_NUMBER.search(markdown)):
        return markdown

    def kept(paragraph: str) -> str:
        parts = spans(_LONE_NUMBER.sub(lambda line: _no_block(line[0]), paragraph))
        return "".join(mark + part + mark if mark else _operators_kept(part) for mark, part in parts)

    return "\n".join(kept(block) if is_prose else block for is_prose, block in blocks(markdown))


def _operators_kept(prose: str) -> str:
    return _OPERATOR.sub(lambda operator: _escaped(operator[0]), prose)


def markdown_as_html(text: str) -> str:
    """Any HTML in the Markdown comes out as text."""
    html: str = PARSER.render(_arithmetic_kept(text))
    return html


def markdown_as_text(text: str) -> str:
    """One paragraph of Markdown without its marks, and with its formulas in plain text."""
    plain = "".join(_without_formula(mark, part) for mark, part in spans(text))
    return "".join(piece.content or " " * (piece.type == "softbreak") for piece in pieces(plain))


def _without_formula(mark: str, part: str) -> str:
    is_money = mark == "$" and part[:1].isdecimal() and part[-1:].isspace()  # as in "$5 or $6"
    if mark.startswith("$") and not is_money:
        return _escaped(formula_as_text(part))
    return mark + part + mark if mark else _operators_kept(part)


def for_html(text: str) -> str:
    """For HTML and SVG, in an element or a quoted attribute."""
    return html.escape(text)


def for_plotly(text: str) -> str:
    """For a Plotly label or hover, which reads tags, `$…$` and `%{…}`."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def format_number(value: float, digits: int = 3) -> str:
    """A number to `digits` significant digits, as a sentence would give it: 0.0314, 1,250, −2.5e−7, ∞."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "∞" if value > 0 else "−∞"
    text = f"{value:,.0f}" if 10**digits - 0.5 <= abs(value) < 1e6 else f"{value + 0.0:.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def counted(number: float, one: str, many: str = "") -> str:
    """A number with its noun: 1 step, 1,200 steps. Give `many` where the plural does not just add an s."""
    return f"{number:,} {plural(number, one, many)}"


def plural(number: float, one: str, many: str = "") -> str:
    """The form of a noun or a verb that agrees with this number."""
    return one if number == 1 else many or one + "s"


def percent(share: float, decimals: int = 0) -> str:
    """A share as a percentage. A half goes up, as at school: 21 of 40 is 53%, where `:.0%` gives 52%.

    One that would look like none or all, and is not, gets up to two decimals: 999 of 1,000 is 99.9%.
    """
    if not abs(share) < 1e6:
        return f"{format_number(100 * float(share))}%"
    exact = Decimal(f"{100 * float(share):.5f}")  # without the error of a float32, which could tip a half
    rounded = [exact.quantize(Decimal(10) ** -n, ROUND_HALF_UP) for n in range(decimals, 3)]
    return f"{next((each for each in rounded if each not in (0, 100)), rounded[0]) + 0}%".replace("-", "−")
