"""Pinned runs. A pin holds an optimizer's settings in the link, and runs on the loss that is showing."""

from looplab.lessons.adam.controls.optimizer import LR, PRESET, RECIPE
from looplab.lessons.adam.controls.surface import PRECISION
from looplab.lessons.kit.declare.controls import Text
from looplab.lessons.kit.declare.settings import Changes, Settings

PINNED_CONTROLS = {control.key: control for control in (*RECIPE, PRESET, PRECISION)}


def read_pin(text: str) -> Settings:
    pairs = [pair.split(":") for pair in text.split(",") if text]
    if any(pair[0] not in PINNED_CONTROLS for pair in pairs):
        raise ValueError(text)
    return Settings({key: PINNED_CONTROLS[key].parse(value) for key, value in pairs})


PINS = tuple(
    Text(
        f"pin{number}",
        f"Pin {number}",
        "",
        "A run that stays on the map while the controls move on.",
        longest=1200,
        check=read_pin,
        rule="an optimizer's settings in the form lr:0.1,beta1:0.5",
    )
    for number in range(1, 5)
)


def pin(settings: Settings) -> Changes:
    """Keep the current run in the first free pin, if there is one."""
    held = {LR.key: settings[LR]} | {
        key: value for key, value in settings.given.items() if key in PINNED_CONTROLS
    }
    text = ",".join(f"{key}:{PINNED_CONTROLS[key].write(value)}" for key, value in held.items())
    return next(({free: text} for free in PINS if not settings[free]), {})
