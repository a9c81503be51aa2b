"""The pacing lesson's declaration."""

from pathlib import Path

from looplab.engine.pacing.equations import additive_sleep, simple_sleep
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.declare.shared_controls import MODE, TIMER_MS, TIMERS, train_with
from looplab.lessons.pacing.card import CARD
from looplab.lessons.pacing.controls import BATCHES, EPOCHS, JITTER, OTHER_TIMERS, SEED, WORK_MS
from looplab.lessons.pacing.exercises import EXERCISES
from looplab.lessons.pacing.experiments import EXPERIMENTS
from looplab.lessons.pacing.snippets import snippets
from looplab.lessons.pacing.views.loop import loop
from looplab.lessons.pacing.views.timeline import timelines

LESSON = Lesson(
    Path(__file__).parent,
    "How do you slow training down enough to watch it?",
    [
        View(
            "timeline",
            "Timeline",
            timelines,
            (MODE, TIMER_MS, WORK_MS, JITTER),
            folds={"The other four timers": OTHER_TIMERS, "Length of the run": (EPOCHS, BATCHES, SEED)},
        ),
        View("loop", "One iteration", loop, (WORK_MS, TIMER_MS), listed=False),
    ],
    card=CARD,
    experiments=EXPERIMENTS,
    exercises=EXERCISES,
    snippets=snippets,
    equations=lambda view, settings: (simple_sleep, additive_sleep),  # The timeline draws both modes.
    onward=train_with(MODE, *TIMERS.values(), EPOCHS),
)
