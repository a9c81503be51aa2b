"""The runs that a link asks for, where nobody presses a button."""

from threading import TIMEOUT_MAX

from looplab.lessons.kit.declare.link_keys import STEP
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.train.controls import RACE
from looplab.lessons.train.runs.data import chosen
from looplab.lessons.train.runs.history import history_of
from looplab.lessons.train.runs.plans import plan_of

SEEDS = 3


def seeds_at_first(view: str, settings: Settings) -> int:
    """A step of a guide or a lecture shows Compare runs with several seeds."""
    return SEEDS if settings[STEP] and view == "compare" else 1


def train_to_the_end(view: str, settings: Settings) -> None:
    """Train the link's run, or its race, and wait. An interruption stops the training too."""
    data, runs = chosen(settings), history_of(settings)
    plan = plan_of(settings, data)
    try:
        if view == "compare" and settings[RACE]:
            runs.start(plan.racers(), data)
        else:
            runs.start([plan], data, seeds_at_first(view, settings))
        runs.wait(TIMEOUT_MAX)
    except KeyboardInterrupt:
        runs.stop()
        raise
