"""Each view with every control at its most expensive value, found by trying their extremes in turn."""

import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from benchmarks.measure import report
from looplab.engine import InputError
from looplab.lessons import catalog
from looplab.lessons.kit.data import Chooser
from looplab.lessons.kit.declare.controls import Choice, Choices, Number, Switch, Text, Whole
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.stage.packing import pack

MOST_SECONDS, MOST_MB = 2, 100
Draw = Callable[[Settings], Scene]


def extremes(control: Control[Any]) -> Iterator[Any]:
    match control:
        case Number() | Whole():
            yield from (control.least, control.most)
        case Switch():
            yield not control.default
        case Choice():
            yield from control.options
        case Chooser():
            yield from control.local
        case Choices():
            yield tuple(control.options)
        case Text():
            if control.key == "loss":
                yield "+".join(f"cos({k}x*y)" for k in range(1, 18))
            for piece in ("a ", "a b c d e f g h i j k l m n o p q r s t u v w x y z\n", "1,"):
                with suppress(ValueError):
                    yield control.parse((piece * control.longest)[: control.longest - 1])


def seconds(draw: Draw, settings: Settings) -> float:
    start = time.process_time()
    with suppress(InputError):
        pack(draw(settings))
    return time.process_time() - start


def dearest(view: View, draw: Draw) -> tuple[Settings, float]:
    """The slowest settings seen. Sizes start at their largest, since they multiply."""
    controls = [control for group in (view.controls, *view.folds.values()) for control in group]
    seconds(draw, Settings())  # imports and first-use caches are not a setting's cost
    settings = Settings({c.key: c.most for c in controls if isinstance(c, Whole)})
    most = seconds(draw, settings)
    for control in controls:
        for value in extremes(control) if control.applies(settings) else ():
            tried = settings.but({control: value})
            if tried != settings and (spent := seconds(draw, tried)) > most:
                settings, most = tried, spent
    return settings, most


def megabytes(draw: Draw, settings: Settings) -> float:
    for module in [module for name, module in sys.modules.items() if name.startswith("looplab.")]:
        for cached in vars(module).values():
            if hasattr(cached, "cache_clear") and cached.cache_info().maxsize:
                cached.cache_clear()
    tracemalloc.start()
    seconds(draw, settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> bool:
    met = []
    for path in sys.argv[1:] or catalog.MENU:
        lesson = catalog.COURSE[path]
        for view in lesson.views:
            if view.draw:
                settings, most = dearest(view, view.draw)
                met.append(report(f"/{path} {view.key}: seconds", most, most=MOST_SECONDS))
                met.append(report(f"/{path} {view.key}: MB", megabytes(view.draw, settings), most=MOST_MB))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
