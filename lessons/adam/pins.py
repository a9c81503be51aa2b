"""Pinned runs. A pin holds Adam's settings in the link, and runs them on whatever surface is showing."""

from dataclasses import replace

from looplab.lessons.adam.controls.adam import LR, PRESET, RECIPE, SYMBOLS, recipe
from looplab.lessons.adam.controls.surface import PRECISION, landscape
from looplab.lessons.adam.runs import Runner, adam_run, rival
from looplab.lessons.kit.declare.controls import Text
from looplab.lessons.kit.declare.settings import Changes, Settings

_HELD = {control.key: control for control in (*RECIPE, PRESET, PRECISION)}


def _read(text: str) -> Settings:
    pairs = [pair.split(":") for pair in text.split(",") if text]
    if any(pair[0] not in _HELD for pair in pairs):
        raise ValueError(text)
    return Settings({key: _HELD[key].parse(value) for key, value in pairs})


PINS = tuple(
    Text(
        f"pin{number}",
        f"Pin {number}",
        "",
        "A run of Adam that stays on the map while the controls move on.",
        longest=1200,
        check=_read,
        rule="Adam's settings in the form lr:0.1,beta1:0.5",
    )
    for number in range(1, 5)
)


def pin(settings: Settings) -> Changes:
    """Keep the current run in the first free pin, if there is one."""
    held = {LR.key: settings[LR]} | {key: value for key, value in settings.given.items() if key in _HELD}
    text = ",".join(f"{key}:{_HELD[key].write(value)}" for key, value in held.items())
    return next(({free: text} for free in PINS if not settings[free]), {})


def pinned(settings: Settings) -> dict[Text, Runner]:
    runners = {}
    for index, control in enumerate(PINS):
        if settings[control]:
            kept = _read(settings[control])
            run = adam_run(replace(landscape(settings), precision=kept[PRECISION]), recipe(kept))
            runners[control] = rival(5 + index, control.label, run, _differences(kept, settings))
    return runners


def _differences(kept: Settings, now: Settings) -> str:
    changed = [
        f"{(SYMBOLS | {'lr': 'rate'}).get(key, key.replace('_', ' '))} {control.write(kept[control])}"
        for key, control in _HELD.items()
        if kept[control] != now[control]
    ]
    return ", ".join(changed[:2]) + " …" * (len(changed) > 2) or "the same"
