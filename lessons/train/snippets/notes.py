"""What more than one framework can't express."""

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import ACTIVATION_NAMES
from looplab.lessons.kit.text import format_number
from looplab.lessons.train.controls import BETA2, CELL, EPSILON, EPSILON_MODE, OUT, applies


def epsilon_note(settings: Settings, framework: str, its_mode: str) -> list[str]:
    """ε before the correction equals ε after it times √(1 − β₂ᵗ), so no one number converts it."""
    if not applies(EPSILON_MODE, settings) or settings[EPSILON_MODE] == its_mode or not settings[EPSILON]:
        return []
    when, power = ("before", 0.5) if its_mode == "hat" else ("after", -0.5)
    first = format_number(settings[EPSILON] * (1 - settings[BETA2]) ** power)
    return [
        f"{framework} adds ε {when} the bias correction. The matching ε changes with the step: "
        f"{first} at the first, and {format_number(settings[EPSILON])} in the long run, which the code uses."
    ]


def one_activation_note(settings: Settings, framework: str) -> list[str]:
    if not applies(OUT, settings) or settings[CELL] == settings[OUT]:
        return []
    cell, out = ACTIVATION_NAMES[settings[CELL]], ACTIVATION_NAMES[settings[OUT]]
    return [f"The LSTM in {framework} has one activation for cell and output, so {cell} stands in for {out}."]
