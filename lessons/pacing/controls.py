"""The pacing lesson's controls, and the engine's runs for them."""

from dataclasses import replace

from looplab.engine import TimeMode
from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.controls import Whole
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import TIMER_MS, TIMERS
from looplab.lessons.pacing.model.timeline import Timeline, simulate, work_times

WORK_MS = replace(
    TIMER_MS,
    key="work_ms",
    label="Work in an iteration (ms)",
    default=150,
    help="How long the forward pass, the backward pass and the update take together.",
)
JITTER = Whole(
    "jitter",
    "Variation in the work (± %)",
    0,
    "How much the work differs from batch to batch, as it does when their texts differ in length.",
    least=0,
    most=100,
    step=5,
)
OTHER_TIMERS = tuple(timer for timer in TIMERS.values() if timer is not TIMER_MS)
EPOCHS = Whole("epochs", "Epochs", 2, "An epoch is one pass through all the batches.", least=1, most=4)
BATCHES = Whole("batches", "Batches in an epoch", 3, "One iteration trains on one batch.", least=2, most=10)
SEED = Whole("seed", "Seed", 0, "Another seed gives other random work times.", least=0, most=99)


def timers(settings: Settings) -> dict[str, int]:
    """The timers that are on, by hook."""
    return {hook: settings[timer] for hook, timer in TIMERS.items() if settings[timer]}


def work(settings: Settings) -> Floats:
    jitter = settings[JITTER] / 100
    return work_times(settings[WORK_MS], jitter, settings[EPOCHS], settings[BATCHES], settings[SEED])


def run_both(settings: Settings) -> dict[str, Timeline]:
    """The same work under each mode."""
    on, times = timers(settings), work(settings)
    return {mode.name: simulate(mode, on, times) for mode in TimeMode}
