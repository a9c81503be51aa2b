"""The pacing lesson's experiments."""

import numpy as np

from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import MODE, TIMER_MS, TIMERS
from looplab.lessons.pacing.controls import BATCHES, JITTER, WORK_MS, run_both, timers, work
from looplab.lessons.pacing.model.timeline import settled_period

FORWARD_MS = TIMERS["forward"]


def _facts(settings: Settings) -> dict[str, float]:
    simple, additive = run_both(settings).values()
    return {
        "work": settings[WORK_MS],
        "timer": settings[TIMER_MS],
        "forward": settings[FORWARD_MS],
        "both_timers": settings[TIMER_MS] + settings[FORWARD_MS],
        "simple": simple.periods[-1],
        "additive": additive.periods[-1],
        "additive_sleep": additive.sleep_per_period[-1],
    }


def _steady_at(settings: Settings, period: float) -> bool:
    return bool(np.allclose(run_both(settings)[settings[MODE]].periods, period))


def _forward_sets_the_pace(settings: Settings) -> bool:
    period = settled_period(timers(settings), work(settings))
    return settings[TIMER_MS] == 500 and period == settings[FORWARD_MS] > max(500, settings[WORK_MS])


EXPERIMENTS = (
    Experiment(
        "sleep-or-period",
        "The demo that drifts",
        view="timeline",
        setup={MODE: "SIMPLE", TIMER_MS: 500, WORK_MS: 35},
        facts=_facts,
        symptom="You want a class to see two updates a second, so you give the listener a timer of "
        "{timer} ms and leave it in its default mode, SIMPLE. An iteration's own work takes {work} ms.",
        question="How often does an iteration finish?",
        options=(
            Option(
                "timer",
                "Every {timer} ms",
                "That takes the timer for a period. SIMPLE never looks at the clock: it only adds a pause.",
            ),
            Option("sum", "Every {simple:.0f} ms"),
            Option(
                "difference",
                "Every {additive_sleep:.0f} ms",
                "That is how long ADDITIVE would sleep. A sleep can only make an iteration longer.",
            ),
        ),
        happened="SIMPLE adds the whole {timer} ms to {work} ms of work, so it repeats every "
        "{simple:.0f} ms. ADDITIVE sleeps only the {additive_sleep:.0f} ms that are left, and repeats every "
        "{additive:.0f}.",
        goal=Goal(
            "Finish exactly four iterations a second, while the work has at least 50% jitter.",
            lambda settings: settings[JITTER] >= 50 and settings[WORK_MS] > 0 and _steady_at(settings, 250),
            {MODE: "ADDITIVE", TIMER_MS: 250, JITTER: 50},
        ),
        further="Under ADDITIVE, one slow batch takes longer than the whole timer. Does the run get back "
        "on its old beat?",
        further_answer="No. That iteration doesn't sleep, and the next counts from where it ended, so every "
        "later one stays late. To catch up, a loop must aim at fixed deadlines, as a game's main loop does.",
    ),
    Experiment(
        "two-timers",
        "Two timers at once",
        view="timeline",
        setup={MODE: "ADDITIVE", TIMER_MS: 500, FORWARD_MS: 100, WORK_MS: 35, BATCHES: 4},
        controls=(MODE, TIMER_MS, FORWARD_MS, WORK_MS),
        facts=_facts,
        symptom="Your listener is ADDITIVE, with {timer} ms on the iteration hook, and the work takes "
        "{work} ms. To see the activations too, you add a timer of {forward} ms after the forward pass.",
        question="Once the run has settled, how often does an iteration finish?",
        options=(
            Option(
                "everything",
                "Every {simple:.0f} ms: both timers and the work",
                "That is SIMPLE, where every sleep is paid in full. ADDITIVE counts time that has passed.",
            ),
            Option(
                "timers",
                "Every {both_timers} ms: the two timers",
                "Each hook's clock keeps running while the other sleeps, so the timers overlap.",
            ),
            Option("longest", "Every {additive:.0f} ms: nothing changes"),
        ),
        happened="When the forward hook comes round again, far more than {forward} ms have passed, so it "
        "sleeps only on its first call. ADDITIVE stays at {additive:.0f} ms, where SIMPLE takes "
        "{simple:.0f}.",
        goal=Goal(
            "Leave the iteration timer at 500 ms, and make the forward timer set ADDITIVE's pace.",
            _forward_sets_the_pace,
            {FORWARD_MS: 600},
        ),
        further="You want a real pause after every forward pass, and another after every update. Which mode?",
        further_answer="SIMPLE. An ADDITIVE timer is a speed limit on its hook, and of several speed "
        "limits on one loop only the strictest matters.",
    ),
)
