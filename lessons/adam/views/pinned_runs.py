"""The pinned runs, each labelled with what sets it apart from the current one."""

from dataclasses import replace

from looplab.lessons.adam.controls.optimizer import SYMBOLS, recipe
from looplab.lessons.adam.controls.pins import PINNED_CONTROLS, PINS, read_pin
from looplab.lessons.adam.controls.surface import PRECISION, landscape
from looplab.lessons.adam.views.drawn_run import DrawnRun, rival, run_of
from looplab.lessons.kit.declare.controls import Text
from looplab.lessons.kit.declare.settings import Settings


def pinned(settings: Settings) -> dict[Text, DrawnRun]:
    shown_runs = {}
    for index, control in enumerate(PINS):
        if settings[control]:
            kept = read_pin(settings[control])
            land = replace(landscape(settings), precision=kept[PRECISION])
            shown = replace(run_of(land, recipe(kept), control.label), detail=_differences(kept, settings))
            shown_runs[control] = rival(6 + index, replace(shown, cure=None))  # no control changes a pin
    return shown_runs


def _differences(kept: Settings, now: Settings) -> str:
    changed = [
        f"{(SYMBOLS | {'lr': 'rate'}).get(key, key.replace('_', ' '))} {control.write(kept[control])}"
        for key, control in PINNED_CONTROLS.items()
        if kept[control] != now[control] and control.applies(kept)
    ]
    return ", ".join(changed[:2]) + " …" * (len(changed) > 2) or "the same"
