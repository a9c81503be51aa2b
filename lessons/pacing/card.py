"""The lesson's card on the home page."""

from looplab.engine import TimeMode
from looplab.lessons.kit.declare.lesson import Card
from looplab.lessons.kit.stage.palette import BLUE, ORANGE
from looplab.lessons.kit.stage.sketch import box
from looplab.lessons.pacing.model.timeline import simulate, work_times


def _picture() -> list[str]:
    shapes = []
    for lane, mode in enumerate(TimeMode):
        run = simulate(mode, {"iteration": 42}, work_times(14, 0, epochs=1, batches=3))
        for began, reached, sleep in zip(run.began, run.reached, run.sleep, strict=True):
            shapes.append(box(4 + began, 16 + 46 * lane, reached - began, 32, ORANGE))
            shapes.append(box(4 + reached, 16 + 46 * lane, sleep, 32, BLUE, 0.3))
    return shapes


CARD = Card("Slow the training loop down, so that you can watch it.", _picture)
