"""The engine's functions behind each view, which the Code tab shows."""

from looplab.engine.optimizers.equations import clip_by_norm, clip_by_value, norm
from looplab.lessons.adam.controls.optimizer import recipe
from looplab.lessons.kit.declare.lesson import Equations
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.optimizer_equations import equations_of


def equations(view: str, settings: Settings) -> Equations:
    if view == "clipping":
        return clip_by_value, clip_by_norm, norm
    return equations_of(recipe(settings).make(steps=1))
