"""The pacing lesson's declaration."""

from pathlib import Path

from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.declare.shared_controls import MODE, TIMER_MS, TIMERS, train_with
from looplab.lessons.pacing.card import CARD
from looplab.lessons.pacing.controls import BATCHES, EPOCHS, JITTER, OTHER_TIMERS, SEED, WORK_MS
from looplab.lessons.pacing.experiments import EXPERIMENTS
from looplab.lessons.pacing.snippets import snippets
from looplab.lessons.pacing.views.timeline import timelines

LESSON = Lesson(
    Path(__file__).parent,
    "Sleep for 500 ms, or until 500 ms?",
    [
        View(
            "timeline",
            "Timeline",
            timelines,
            (MODE, TIMER_MS, WORK_MS, JITTER),
            folds={"The other four timers": OTHER_TIMERS, "The run": (EPOCHS, BATCHES, SEED)},
        )
    ],
    card=CARD,
    experiments=EXPERIMENTS,
    snippets=snippets,
    onward=train_with(MODE, *TIMERS.values()),
)
