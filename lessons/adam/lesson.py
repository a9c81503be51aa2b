"""The Adam lesson's declaration."""

from dataclasses import replace
from pathlib import Path

from looplab.lessons.adam.card import CARD
from looplab.lessons.adam.controls.optimizer import TO_TRAIN
from looplab.lessons.adam.controls.pins import PINS
from looplab.lessons.adam.exercises import EXERCISES
from looplab.lessons.adam.experiments import (
    first_step,
    fp16_nan,
    l2_is_not_adamw,
    late_spike,
    long_memory,
    momentum_smooths,
    no_bias_correction,
    rare_feature,
    too_large_a_step,
    two_epsilons,
    wrong_way,
)
from looplab.lessons.adam.how_it_works import equations
from looplab.lessons.adam.snippets import python
from looplab.lessons.adam.views import clipping, compare, gradients, inside, path, schedule, settings_map
from looplab.lessons.kit.declare.lesson import Lesson

TABS = {
    "Path": (path,),
    "Inside a step": (inside, gradients),
    "Compare": (compare, settings_map),
    "Schedule and clipping": (schedule, clipping),
}
IN_ORDER = (
    too_large_a_step,
    first_step,
    momentum_smooths,
    long_memory,
    rare_feature,
    no_bias_correction,
    fp16_nan,
    two_epsilons,
    l2_is_not_adamw,
    late_spike,
    wrong_way,
)


LESSON = Lesson(
    Path(__file__).parent,
    "How does an optimizer find the minimum?",
    [replace(each.VIEW, tab=tab) for tab, modules in TABS.items() for each in modules]
    + [each.VIEW for each in IN_ORDER],
    card=CARD,
    experiments=[each.EXPERIMENT for each in IN_ORDER],
    exercises=EXERCISES,
    snippets=python.snippets,
    equations=equations,
    onward=TO_TRAIN,
    other_controls=PINS,
)
