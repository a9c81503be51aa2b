"""The functions beside their slopes, or beside the memory that each would keep as a gate."""

from looplab.lessons.activations.controls import (
    LAYOUT,
    PARAMETERS,
    PROBE,
    ROLES,
    SECOND_CHART,
    SHOW,
    any_function,
    drawn,
    in_the_lstm,
)
from looplab.lessons.activations.model.saturation import FLAT
from looplab.lessons.activations.views.as_gate import GATE_CAPTION, gate_charts, gate_summary
from looplab.lessons.activations.views.curve_chart import curve_chart
from looplab.lessons.activations.views.probe_readings import cards, probe_caption, side_by_side
from looplab.lessons.activations.views.probed_curve import FEW, GRID, Probed, curve_of, probed
from looplab.lessons.activations.views.small_spaces import listed
from looplab.lessons.kit.declare.downloads import Columns, stacked
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import format_number


def curves(settings: Settings) -> Scene:
    chosen, kinds, apart = settings[SHOW], drawn(settings), settings[LAYOUT] == "apart"
    shown = [probed(any_function(settings, kind), settings[PROBE]) for kind in kinds]
    summary = _summary(shown)
    caption = probe_caption(len(shown) <= FEW, any(kind in PARAMETERS for kind in kinds))
    if as_gate := settings[SECOND_CHART] == "gate":
        summary, caption = gate_summary(shown), GATE_CAPTION
    rows: list[list[Plot | Markup]]
    if apart:
        rows = [[side_by_side(shown, chosen, as_gate)]]
    elif as_gate:
        rows = [[*gate_charts(shown, chosen)]]
    else:
        output = curve_chart("Output", "y", shown, chosen, tangents=True)
        slope = curve_chart("Slope", "slope", shown, chosen, grey=(-FLAT, FLAT))
        rows = [[output, slope], [cards(shown, _roles(settings))]]
    return Scene(summary + _roles_sentence(settings), rows, caption=caption, table=lambda: _columns(shown))


def _columns(shown: list[Probed]) -> Columns:
    along = {each.name: curve_of(each.f) for each in shown}
    return stacked("function", {name: {"x": GRID, "y": c.y, "slope": c.slope} for name, c in along.items()})


def _roles(settings: Settings) -> dict[str, str]:
    """Where in the LSTM each function is used."""
    roles: dict[str, list[str]] = {}
    for kind, role in zip(in_the_lstm(settings), ("gates", "cell", "output"), strict=True):
        roles.setdefault(kind, []).append(role)
    return {kind: ", ".join(its_roles) for kind, its_roles in roles.items()}


def _roles_sentence(settings: Settings) -> str:
    if all(settings[role] == role.default for role in ROLES):
        return ""
    gate, cell, out = (role.options[settings[role]] for role in ROLES)
    return f" Your LSTM has {gate} gates, {cell} in the cell and {out} at the output."


def _summary(shown: list[Probed]) -> str:
    def those_that_are(state: str) -> str:
        names = [each.name for each in shown if each.state == state]
        return f"{listed(names) or 'none'} {'are' if len(names) > 1 else 'is'} {state}"

    def reading(each: Probed) -> str:
        return f"{format_number(each.slope)} for {each.name}" + f" ({each.state})" * bool(each.state)

    x = format_number(shown[0].x, 6)
    if len(shown) > FEW:
        return f"At x = {x}, {those_that_are('saturated')}; {those_that_are('dead')}."
    return f"At x = {x}, the slope is {listed([*map(reading, shown)])}."
