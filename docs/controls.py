"""Writes controls.md from the lessons' declarations."""

from pathlib import Path
from typing import Any

from looplab.lessons import catalog
from looplab.lessons.kit.declare.link_keys import (
    FRAMEWORK,
    LECTURE,
    ON_EVERY_PAGE,
    STEP,
    code_for,
    page_controls,
)
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.practice import desk
from looplab.lessons.teach.homework import form
from looplab.lessons.teach.tabs import TAB

OPENING = """# Link keys

A page's address holds its state, as in `/adam?lr=0.3&beta1=0.5`. A key left out takes its default. A bad
value gives the default and a notice. `make docs` writes this page from the controls' declarations.

## Typed numbers

Every box, list and answer reads numbers in one way. Any dash is a minus sign, `1/2` is a half, and a comma
at the end is ignored. `0,5` is 0.5. `1,250` is 1250 where only a whole number will do; elsewhere it has two
readings, and the page asks. In a list, commas, semicolons and spaces separate the entries, so `100,200` is
two. Only a list with semicolons may have decimal commas, as in `0,5; 1,5`.
"""


def _table(title: str, controls: list[Control[Any]]) -> str:
    lines = [f"\n## {title}\n", "| key | control | values | default | meaning |", "|---|---|---|---|---|"]
    for control in controls:
        default = control.write(Settings()[control]).replace("\n", "%0A")
        varies = ", unless another control sets it" if control.default_for else ""
        cells = (
            f"`{control.key}`",
            control.label,
            control.allowed,
            default and f"`{default}`{varies}",
            control.help,
        )
        lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def page() -> str:
    tables = [_table("Every lesson", [*ON_EVERY_PAGE, FRAMEWORK, STEP, LECTURE])]
    for path in catalog.MENU:
        lesson = catalog.COURSE[path]
        tables.append(
            _table(
                f"/{path}",
                [*page_controls(lesson), *[code_for(lesson)] * bool(lesson.snippets), *lesson.controls],
            )
        )
    tables.append(_table("/practice", [desk.kind_control(catalog.COURSE), desk.SEED]))
    tables.append(_table("/teach", [TAB, *form.CONTROLS]))
    return OPENING + "".join(tables)


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
