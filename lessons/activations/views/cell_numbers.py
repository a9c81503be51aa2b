"""Rounds one unit's values for printing: briefly in the diagram, and more finely in the formulas."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.activations.views.small_spaces import short
from looplab.lessons.kit.declare.scene import Frames
from looplab.lessons.kit.stage.arithmetic import checkable

TOO_LONG = 100  # for two decimals


def for_formulas(wires: dict[str, Floats], limit: float) -> dict[str, Frames]:
    """With enough digits that each of the two formulas checks on a calculator."""
    for_c, for_h = ("f", "old_c", "i", "g"), ("o", "out_c")
    c = checkable(lambda f, old, i, g: np.clip(f * old + i * g, -limit, limit), *(wires[k] for k in for_c))
    h = checkable(np.multiply, *(wires[k] for k in for_h))
    return dict(zip((*for_c, "c", *for_h, "h"), c + h, strict=True))


@np.errstate(all="ignore")  # a clip can turn infinite terms into a finite memory
def for_diagram(wires: dict[str, Floats]) -> dict[str, Frames]:
    """To two decimals, such that "kept" and "added" add up to the new memory. The input stays exact."""
    exact = {name: 100 * values.astype(float) for name, values in wires.items()}
    hundredths = {name: values.round() for name, values in exact.items()}
    # Rounded one by one, the two terms can miss their sum. The one nearer to a half then goes the other way.
    is_sum = abs(exact["kept"] + exact["added"] - exact["c"]) < 0.01  # unless c was clipped, or is very large
    missing = np.where(is_sum, hundredths["c"] - hundredths["kept"] - hundredths["added"], 0)
    kept_lost, added_lost = (missing * (exact[name] - hundredths[name]) for name in ("kept", "added"))
    hundredths["kept"] += missing * (kept_lost >= added_lost)
    hundredths["added"] += missing * (kept_lost < added_lost)
    return {name: _brief(values / 100 + 0.0) for name, values in hundredths.items()} | {"x": wires["x"]}


def _brief(values: Floats) -> Frames:
    if abs(values).max() < TOO_LONG:
        return values
    return [value if abs(value) < TOO_LONG else short(value) for value in values.tolist()]
