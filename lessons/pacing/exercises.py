"""A question to work by hand: how often does a paced loop finish an iteration?"""

from random import Random

import numpy as np

from looplab.engine.pacing.timers import TimeMode
from looplab.lessons.kit.declare.exercise import Exercise, UsualMistake, Variant
from looplab.lessons.pacing.model.timeline import simulate


def _period(random: Random) -> Variant:
    mode = random.choice(list(TimeMode))
    work, timer = random.randrange(50, 900, 10), random.randrange(100, 1001, 50)
    run = simulate(mode, {"iteration": timer}, np.full((1, 3), work))
    period, sleep = round(run.periods[-1]), round(run.sleep_per_period[-1])
    adds_up = UsualMistake(work + timer, "That is SIMPLE's period. ADDITIVE takes the work off the timer.")
    if mode is TimeMode.SIMPLE:
        rule, sleeping = "sleeps for the whole timer", f"SIMPLE sleeps for the whole timer, {sleep} ms."
        mistakes = [
            UsualMistake(timer, "That is the sleep alone. The period also includes the work."),
            UsualMistake(work, "That is the work alone. The period also includes the sleep."),
        ]
    else:
        rule = "sleeps for what is left of the timer, counted from the end of its last call"
        if sleep:
            sleeping = f"sleep = {timer} − {work} = {sleep}"
            mistakes = [
                adds_up,
                UsualMistake(sleep, "That is the sleep alone. The period also includes the work."),
            ]
        else:
            sleeping = "The work uses up the whole timer, so the listener does not sleep."
            mistakes = [
                adds_up,
                UsualMistake(timer, "A timer can only slow the loop. The work takes longer than that."),
            ]
    return Variant(
        [
            f"Each iteration of a training loop does {work} ms of work. Then it calls a listener, whose "
            f"timer is {timer} ms. The listener's mode is {mode.value}, so it {rule}.",
            "Once the loop is running, how many milliseconds pass from the end of one iteration to the end "
            "of the next?",
        ],
        period,
        working=["The period is the work plus the sleep.", sleeping, f"period = {work} + {sleep} = {period}"],
        mistakes=mistakes,
        path="pacing",
        query={"view": "timeline", "mode": mode.value, "timer_ms": timer, "work_ms": work},
    )


EXERCISES = [Exercise("period", "The period of a loop", _period)]
