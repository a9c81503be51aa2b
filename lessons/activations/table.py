"""The eleven functions as a table, with their names in each framework."""

from functools import lru_cache
from math import isinf

from looplab.engine import Activation, LSTMActivation
from looplab.lessons.activations.catalogue import FACTS, formula_of, name_of, nd4j_name
from looplab.lessons.activations.controls import SHOW, function
from looplab.lessons.activations.model.saturation import largest_slope, value_range
from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, GREY, tint
from looplab.lessons.kit.text import for_html, format_number

_COLUMNS = "ND4J", "Formula", "Range", "Largest slope", "PyTorch", "Keras", "ONNX"
_STYLE = f"""<style>
.stage .markup .eleven {{font-size:.86rem;line-height:1.25}}
.stage .markup .eleven :is(th,td) {{padding:.24rem .35rem}}
.stage .markup .eleven tbody :is(th,td) {{border:0}}
.stage .markup .eleven tbody {{border-bottom:1px solid var(--rule)}}
.stage .markup .eleven .differs {{padding-top:0;color:{GREY};font-size:.82rem}}
.eleven .chosen {{background:{tint(BLUE, 0.06)}}}
@media (max-width:760px) {{
 .eleven thead, .eleven td:empty {{display:none}}
 .eleven tr {{display:grid;grid-template-columns:1fr 1fr}}
 .eleven th, .eleven .differs {{grid-column:span 2}}
 .eleven [data-label]::before {{content:attr(data-label) " ";color:{GREY};font-size:.75rem}}
}}</style>"""


def table(settings: Settings) -> Scene:
    functions = [function(settings, kind.name) for kind in LSTMActivation]
    rows = "".join(_rows(f, f.kind.name in settings[SHOW]) for f in functions)
    head = "".join(f"<th>{column}</th>" for column in ("Function", *_COLUMNS))
    *others, last = [name_of(f) for f in functions if value_range(f)[0] >= 0 and value_range(f)[1] <= 1]
    bounded = sum(not any(map(isinf, value_range(f))) for f in functions)
    return Scene(
        f"Of the 11, {bounded} are bounded, and only {', '.join(others)} and {last} stay from 0 to 1, as a "
        "gate should.",
        [
            [
                Markup(
                    "The eleven",
                    "Each function's number and spelling in ND4J, formula, range, largest slope and other "
                    "names.",
                    f'{_STYLE}<table class="eleven"><thead><tr>{head}</tr></thead>{rows}</table>',
                    heading=False,
                )
            ]
        ],
    )


@lru_cache(maxsize=64)
def _rows(f: Activation, chosen: bool) -> str:
    facts = FACTS[f.kind.name]
    cells = (
        f"{f.kind.value} {nd4j_name(f.kind)}",
        for_html(formula_of(f)),
        " to ".join(map(format_number, value_range(f))),
        format_number(largest_slope(f)),
        facts.pytorch or "none",
        facts.keras or "none",
        facts.onnx,
    )
    row = "".join(
        f'<td data-label="{label}">{cell}</td>' for label, cell in zip(_COLUMNS, cells, strict=True)
    )
    note = f'<tr><td></td><td class="differs" colspan="{len(cells)}">{facts.difference}</td></tr>'
    return (
        f'<tbody class="{"chosen" if chosen else ""}"><tr><th scope="row" style="color:{facts.colour}">'
        f"{name_of(f)}</th>{row}</tr>{note if facts.difference else ''}</tbody>"
    )
