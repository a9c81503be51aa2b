"""What happened to a run, in words."""

from collections.abc import Sequence

import numpy as np

from looplab.lessons.adam.controls.optimizer import (
    DJL_CLIPPING,
    DJL_NESTEROV,
    FRAMEWORKS,
    OPTIMIZER,
    PRESET,
    unlike_frameworks,
)
from looplab.lessons.adam.controls.surface import names_two_losses
from looplab.lessons.adam.model.causes import Cure
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.views.drawn_run import DrawnRun
from looplab.lessons.adam.views.surface_image import visible_region
from looplab.lessons.kit.declare.optimizer_controls import CLIP, OPTIMIZER_NAMES, WEIGHT_DECAY
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import counted, format_number

TARGET = "the target loss (99.99% of the way down)"
TWO_LOSSES = (
    "The link names both a surface and a formula. The formula takes the place of the surface. To choose a "
    "surface, empty the formula's box."
)
MANY = "Many points have the lowest loss, and not all of them are marked"
_SETTINGS = {
    "lr": "the learning rate",
    "beta2": "β₂",
    "epsilon": "ε",
    "weight_decay": "the weight decay",
    "noise": "the gradient noise",
    "batch_size": "the batch size",
    "rescale_grad": "the factor that rescales the gradient",
}
NEAR = 0.025  # of the picture's width, which is about the size of the ring that marks a minimum


def outcome(land: Landscape, run: Trajectory) -> str:
    """What happened, to follow the optimizer's name in a sentence."""
    if run.fault:
        return verdict(land, run)
    change, arrival = _change(run.loss[0], run.loss[-1]), run.arrival(land.goal)
    if arrival is not None:
        if land.surface.many_minima:
            return f"{verdict(land, run)}. {change}. {MANY}"
        # A long, flat valley can have a low loss far from its minimum.
        away = (run.weights[-1] - land.surface.minima)[:, list(land.axes)]
        gap = float(np.linalg.norm(away, axis=1).min())
        if gap > NEAR * np.ptp(visible_region(land).box[land.axes[0]]):
            return (
                f"{verdict(land, run)}, but ended {format_number(gap, 2)} from the marked minimum. {change}"
            )
        if arrival == 0:
            return "started at the minimum and stayed there"
        return f"arrived at the minimum in {counted(arrival, 'step')}. {change}"
    if run.loss[-1] > run.loss[0]:
        return f"ended higher than it began. {change}"
    if land.goal == -np.inf:
        why = "This loss can fall without end" if land.surface.unbounded else "No minimum was found for it"
        return f"took {counted(run.steps, 'step')}. {change}. {why}"
    if (visits := np.flatnonzero(run.loss <= land.goal)).size:
        return f"reached {TARGET} at step {visits[0]}, but did not stay there. {change}"
    return f"had not reached {TARGET} after {counted(run.steps, 'step')}. {change}"


def _change(first: float, last: float) -> str:
    before, after = format_number(first), format_number(last)
    if before != after:
        return f"The loss went from {before} to {after}"
    if first == last:
        return f"The loss ended where it began, at {before}"
    gap = format_number(abs(last - first), 2)
    return f"The loss began at {before}, and {'rose' if last > first else 'fell'} by only {gap}"


def verdict(land: Landscape, run: Trajectory) -> str:
    """The same in a few words, for a table."""
    if run.fault:
        return f"stopped at step {run.fault.step}"
    if (arrival := run.arrival(land.goal)) is not None:
        return (
            f"reached the target loss in {counted(arrival, 'step')}"
            if arrival
            else "started at the target loss"
        )
    how = "diverged to" if run.loss[-1] > run.loss[0] else "ended at"
    return f"{how} a loss of {format_number(run.loss[-1], 2)}"


def warning(settings: Settings, shown_runs: Sequence[DrawnRun]) -> str:
    """Why a run went up or stopped, and what to try."""
    lines = [line for shown in shown_runs for line in (_rise(shown), _fault(shown), _advice(shown.cure))]
    lines += _about_the_preset(settings)
    lines += [TWO_LOSSES] * names_two_losses(settings)
    return " ".join(filter(None, lines))


def _advice(cure: Cure | None) -> str:
    if cure is None:
        return ""
    if cure.setting == "precision":
        return f"To prevent this, change the float type to {cure.new}."
    verb, name = "raise" if cure.new > cure.old else "lower", _SETTINGS[cure.setting]
    return f"To prevent this, {verb} {name} to {format_number(cure.new, 6)}."


def _about_the_preset(settings: Settings) -> list[str]:
    """Where the run is not that of the framework which the link names."""
    preset, optimizer = settings[PRESET], settings[OPTIMIZER]
    if preset != PRESET.default and (why := unlike_frameworks(settings)):
        name = FRAMEWORKS[preset]
        return [
            f"“{PRESET.label} {name}” is not used here, because {name}'s {OPTIMIZER_NAMES[optimizer]} {why}."
        ]
    differs = {
        DJL_CLIPPING: settings[CLIP] == "element",
        DJL_NESTEROV: optimizer == "nesterov" and settings[WEIGHT_DECAY] > 0,
    }
    return [line for line, applies in differs.items() if applies and preset == "djl"]


def _rise(shown: DrawnRun) -> str:
    if (rise := shown.rise) is None:
        return ""
    rate, limit, move = format_number(rise.rate, 6), format_number(rise.limit, 4), format_number(rise.move)
    why = {
        "above_limit": f"at step {rise.step} its learning rate, {rate}, was above {limit}, the most that the "
        "curvature there allows. Such a step jumps across the valley and lands higher on the other side",
        "decay_limit": f"at step {rise.step} its learning rate, {rate}, was above {limit}, the most that the "
        "curvature and the weight decay together allow. Such a step goes too far, and lands higher",
        "short_memory": "β₂ is below β₁², so v forgets a large gradient sooner than m does. Then m is "
        f"divided by a √v that is too small: step {rise.step} moved a weight by {move}",
        "decay": "weight decay pulled the weights towards 0, where the loss is higher",
        "decay_grows": f"its weight decay was too strong for its learning rate. Step {rise.step} multiplied "
        f"a weight by 1 − lr · λ = {limit}, so the weight changed its sign and grew",
        "decay_other": "of its weight decay. Without the decay, the loss goes down",
        "noise": "the noise was stronger than the gradient",
        "small_batch": "the gradients of its small batches were too noisy for its learning rate",
        "precision": f"{shown.run.precision} rounds the numbers too much",
        "long_steps": f"its steps, of up to {move}, were so long that they jumped over the low part of the "
        "surface",
    }
    if rise.cause not in why:
        return f"{shown.name} ended higher than it began, and a lower learning rate does not prevent it."
    return f"{shown.name} went up because {why[rise.cause]}."


def _fault(shown: DrawnRun) -> str:
    fault, precision = shown.run.fault, shown.run.precision
    if fault is None:
        return ""
    w, largest = shown.weights[fault.weight], format_number(float(np.finfo(precision).max))
    past = f"passed {largest}, the largest {precision} number"
    too_small = f"ε is too small to count in {precision}"
    before, after = (
        " and ".join(f"{shown.weights[axis]} = {format_number(at[axis])}" for axis in shown.axes)
        for at in shown.run.weights[-2:]
    )
    why = {
        "gradient": f"the gradient of {w} {past}",
        "m": f"m for {w} {past}",
        "v": f"v for {w} {past}, because it holds the squared gradient",
        "zero_by_zero": f"{w} became NaN (not a number), because its step was 0 / 0. Its gradient was 0, and "
        f"{too_small}",
        "by_zero": f"{w} became infinite, because its step divided by 0. v was rounded to 0, and {too_small}",
        "weight": f"{w} {past}",
        "loss": "the loss overflowed: its size is too large to store",
        "domain": f"it stepped to {after}, where the formula has no value",
        "no_slope": f"the formula has no gradient at {before}" + ". Try another start" * (fault.step == 1),
    }
    return f"{shown.name} stopped at step {fault.step}: {why[fault.cause]}."
