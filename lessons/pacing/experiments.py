"""The pacing lesson's experiments."""

import numpy as np

from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import MODE, TIMER_MS, TIMERS
from looplab.lessons.pacing.controls import BATCHES, JITTER, WORK_MS, run_both, timers, work
from looplab.lessons.pacing.model.timeline import settled_period
from looplab.lessons.pacing.views.loop import loop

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
        "A timer after each iteration",
        view="timeline",
        setup={MODE: "SIMPLE", TIMER_MS: 500, WORK_MS: 35},
        facts=_facts,
        picture=loop,
        symptom="You want a class to see two updates a second. So you give the listener, the code that "
        "pauses the loop, a timer of {timer} ms after each iteration. Its mode is SIMPLE. The work in one "
        "iteration takes {work} ms.",
        question="How often does an iteration finish?",
        options=(
            Option(
                "timer",
                "Every {timer} ms",
                "That is only the sleep. The work takes time too, and SIMPLE does not subtract it.",
            ),
            Option("sum", "Every {simple:.0f} ms"),
            Option(
                "difference",
                "Every {additive_sleep:.0f} ms",
                "That is how long the other mode, ADDITIVE, would sleep. A sleep always makes an iteration "
                "longer.",
            ),
        ),
        happened="SIMPLE adds the whole {timer} ms to {work} ms of work, so it repeats every {simple:.0f} "
        "ms. The other mode, ADDITIVE, sleeps only for the {additive_sleep:.0f} ms that are left, so it "
        "repeats every {additive:.0f} ms.",
        goal=Goal(
            "Finish exactly four iterations a second, while the work varies by 50% or more.",
            lambda settings: settings[JITTER] >= 50 and settings[WORK_MS] > 0 and _steady_at(settings, 250),
            {MODE: "ADDITIVE", TIMER_MS: 250, JITTER: 50},
        ),
        further="Under ADDITIVE, one slow batch takes longer than the whole timer. Do the later iterations "
        "win back the lost time?",
        further_answer="No. The slow iteration does not sleep, and the next one counts from where it "
        "ended, so every later one stays late. To win the time back, a loop must aim at fixed times on the "
        "clock.",
    ),
    Experiment(
        "two-timers",
        "Two timers at once",
        view="timeline",
        setup={MODE: "ADDITIVE", TIMER_MS: 500, FORWARD_MS: 100, WORK_MS: 35, BATCHES: 4},
        controls=(MODE, TIMER_MS, FORWARD_MS, WORK_MS),
        facts=_facts,
        picture=loop,
        symptom="Your listener is ADDITIVE, with a timer of {timer} ms after each iteration. The work "
        "takes {work} ms. To have time to look at the forward pass too, you add a timer of {forward} ms "
        "after it.",
        question="After the first iteration, how often does an iteration finish?",
        options=(
            Option(
                "everything",
                "Every {simple:.0f} ms: both timers and the work",
                "That is SIMPLE, which always sleeps for the whole timer. ADDITIVE subtracts the time that "
                "has passed.",
            ),
            Option(
                "timers",
                "Every {both_timers} ms: the two timers",
                "Each timer keeps counting while the other one sleeps, so the two overlap.",
            ),
            Option("longest", "Every {additive:.0f} ms: nothing changes"),
        ),
        happened="By the next forward pass, far more than {forward} ms have passed. So the forward timer "
        "causes a sleep only the first time. ADDITIVE stays at {additive:.0f} ms, while SIMPLE takes "
        "{simple:.0f} ms.",
        goal=Goal(
            "Leave the iteration timer at 500 ms. Make the forward timer decide how often ADDITIVE repeats.",
            _forward_sets_the_pace,
            {FORWARD_MS: 600},
        ),
        further="You want a pause after every forward pass, and another after every update. Which mode do "
        "you need?",
        further_answer="SIMPLE. An ADDITIVE timer only sets the shortest time that one round of the loop "
        "may take. With several such timers, only the longest one matters.",
    ),
)
