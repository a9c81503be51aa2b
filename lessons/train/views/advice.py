"""Why a run went wrong, and what to change."""

from looplab.lessons.kit.declare.optimizer_controls import CLIP, OPTIMIZER, WEIGHT_DECAY
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.review import Review
from looplab.lessons.kit.text import format_number, percent
from looplab.lessons.train.controls import (
    CELL,
    CLIP_AT,
    DECAY,
    EPSILON,
    GATE,
    LR,
    MASK,
    MODEL,
    OUT,
    SLOW_STARTERS,
    WARM_UP,
)
from looplab.lessons.train.runs.report import RunReport
from looplab.lessons.train.views.run_status import unfinished

AT_MOST_ONE = ("SIGMOID", "HARD_SIGMOID", "TANH", "SOFTSIGN")  # the activations that never pass 1
EXPLOSION = 50  # A gradient has exploded if its norm is this many times the usual one.
LOW_RATE = 0.25  # of the learning rate that was chosen
MUCH_PADDING = 0.05  # of the training batches' cells
MASK_ON = "Turn the mask on, and compare the two runs."


def trouble(run: RunReport) -> str:
    """Any other seeds that ended early, and then the likely cause if the run did badly."""
    others = unfinished([run]) if len(run.statuses) > 1 else ""
    review, settings, cause = run.review, run.plan.settings, ""
    if review and review.diverged:
        cause = why_it_diverged(review, settings)
    elif review and review in run.finished:
        cause = _why_it_is_inaccurate(review, settings)
    return f"{others} {cause}".strip()


def why_it_diverged(review: Review, settings: Settings) -> str:
    if EPSILON.applies(settings) and settings[EPSILON] == 0 and "a weight became NaN" in str(review.diverged):
        return "With an ε of 0, the optimizer divides 0 by 0 for a weight with no gradient yet. Raise ε."
    cell_is_bounded = {settings[CELL], settings[OUT]} & {*AT_MOST_ONE, "SCALED_TANH"}
    if settings[MODEL] == "lstm" and not (settings[GATE] in AT_MOST_ONE and cell_is_bounded):
        return (
            "A gate above 1, or a cell with no upper bound, lets the LSTM's memory grow at every word. "
            "Go back to sigmoid and tanh."
        )
    # The other optimizers divide by the gradient's size, so clipping does little to shorten their steps.
    if settings[MODEL] == "rnn" and settings[OPTIMIZER] in SLOW_STARTERS and len(review.gradient_norm):
        usual, peak = review.usual_norm, float(review.gradient_norm.max())
        limit = float(f"{max(usual, CLIP_AT.least):.1g}")
        if peak > EXPLOSION * usual and (settings[CLIP] != "norm" or settings[CLIP_AT] > limit):
            return (
                f"The gradient exploded: its norm was usually {format_number(usual, 2)}, and reached "
                f"{format_number(peak, 2)}. Clip it by norm at {limit:g}, or lower the learning rate."
            )
    return "Most likely the optimizer's steps were too long. Lower the learning rate."


def _why_it_is_inaccurate(review: Review, settings: Settings) -> str:
    if not settings[MASK] and review.does_worse_held_out:
        return (
            "The model may overfit. Or the cause is the padding, which it reads without the mask: the "
            f"held-out batches have other amounts of it than the training batches. {MASK_ON}"
        )
    seen, padding = review.curves["train_accuracy"][-1], review.padding_share or 0
    steps, share = review.batches_per_epoch * review.epochs, review.mean_rate / settings[LR]
    if share < LOW_RATE and seen < 0.9:
        change = "Shorten the warm-up." if settings[WARM_UP] > steps / 2 else "Choose the fixed schedule."
        return f"Over the run's {steps:,} steps, the mean rate was only {percent(share)} of yours. {change}"
    if seen > review.chance + 0.1:  # The causes below leave a model near chance, even on its training texts.
        return ""
    if settings[WEIGHT_DECAY] > 0 and settings[DECAY] == "coupled":
        return (
            "Coupled decay adds λw to the gradient. If that is larger than the loss's own gradient, the "
            "weights only shrink. Turn the weight decay off, and compare the two runs."
        )
    if not settings[MASK] and padding >= MUCH_PADDING:
        return f"Without the mask, {percent(padding)} of what the model reads is padding. {MASK_ON}"
    return ""
