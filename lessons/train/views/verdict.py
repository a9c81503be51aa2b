"""The sentence above Compare runs: which run leads, and whether that could be luck."""

import math
from decimal import Decimal
from statistics import mean

import numpy as np

from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS
from looplab.lessons.kit.model.review import noise
from looplab.lessons.kit.text import format_number, percent
from looplab.lessons.train.controls import CORPUS, GAP, PARTS, ROWS
from looplab.lessons.train.runs.report import RunReport
from looplab.lessons.train.views.run_status import progress_of


def verdict(runs: list[RunReport]) -> str:
    """About the run that is under way, or else about the latest two."""
    for run in runs:
        if not run.status.ended:
            return progress_of(run)
        ended = sum(status.ended for status in run.statuses.values())
        if ended < len(run.statuses):
            return f"Run {run.letter} has finished {ended} of its {len(run.statuses)} seeds."
    if is_race(runs):
        return _of_a_race(runs)
    last = runs[-1]
    if last.cut_short:
        several = f"Run {last.letter} can't be ranked, because {last.cut_short}."
        return several if len(last.statuses) > 1 else progress_of(last)
    before = next((run for run in runs[-2::-1] if not run.cut_short), None)
    if before and len(before.finished) >= len(last.finished):
        return _of_two(before, last)
    low, high = min(last.accuracies), max(last.accuracies)
    if len(last.finished) == 1:
        return f"Run {last.letter} gets {percent(low, 1)}. Change a setting and press Train to compare."
    if low == high:
        return f"Run {last.letter} gets {percent(low, 1)} with each of its {len(last.finished)} seeds."
    return (
        f"The seed alone moves run {last.letter} from {percent(low, 1)} to {percent(high, 1)}, "
        f"so a gap of {_points(high, low)} points between two runs can be luck."
    )


def _points(high: float, low: float) -> str:
    """The difference of two accuracies as the table prints them, so that it checks on a calculator."""
    return str(Decimal(percent(high, 1)[:-1]) - Decimal(percent(low, 1)[:-1]))


def _of_two(one: RunReport, other: RunReport) -> str:
    """Of two runs that finished all their seeds."""
    behind, ahead = sorted((one, other), key=lambda run: mean(run.accuracies))
    low, high, changed = mean(behind.accuracies), mean(ahead.accuracies), one.plan.differences(other.plan)
    both = f"{one.letter} and {other.letter}"
    if {CORPUS, GAP, ROWS} & set(changed):
        return f"Runs {both} were tested on different texts, so their accuracies can't be compared."
    if min(len(one.finished), len(other.finished)) > 1:
        clear = min(ahead.accuracies) > max(behind.accuracies)
        doubt = "and on every seed" if clear else "but the results of their seeds overlap"
    else:
        luck = noise(mean(one.accuracies + other.accuracies), one.finished[0].tested)
        doubt = "but another seed may change that" if high - low > luck * 2**0.5 else "which could be luck"
    lead = f"Run {ahead.letter} leads run {behind.letter} by {_points(high, low)} points, {doubt}."
    lead = lead if float(_points(high, low)) else f"Runs {both} are equally accurate."
    random, bucketed = sorted((one, other), key=lambda run: run.plan.settings[NUM_BUCKETS])
    if changed != [NUM_BUCKETS] or random.plan.settings[NUM_BUCKETS] > 1:
        return lead
    padding = " to ".join(percent(run.mean("padding_share")) for run in (random, bucketed))
    seconds = f"{format_number(random.mean('seconds'), 2)} to {format_number(bucketed.mean('seconds'), 2)} s"
    return f"Bucketing took padding from {padding} and CPU time from {seconds}. {lead}"


def is_race(runs: list[RunReport]) -> bool:
    """Whether there is a run for each optimizer, and nothing else differs between them."""
    differing = {control for run in runs for control in run.plan.differences(runs[0].plan)}
    optimizers = sorted(run.plan.settings[OPTIMIZER] for run in runs)
    return optimizers == sorted(OPTIMIZER.options) and differing <= set(PARTS["Optimizer"])


def _of_a_race(runs: list[RunReport]) -> str:
    """Who is first to a mark about halfway from chance to the best result, and how they all end."""
    whole = {run.plan.shown(OPTIMIZER): run.review for run in runs if run.review and not run.cut_short}
    if len(whole) < 2:
        return "Too few runs of the race finished to compare them."
    curves = np.array([review.curves["test_accuracy"] for review in whole.values()])  # [runs, epochs]
    chance, ends = next(iter(whole.values())).chance, curves[:, -1]
    ending = f"The finished runs end between {percent(ends.min(), 1)} and {percent(ends.max(), 1)}."
    mark = math.floor((chance + ends.max()) / 2 * 20) / 20
    if mark <= chance:
        return f"No optimizer ends far above chance. {ending}"
    epoch = int((curves >= mark).any(axis=0).argmax())
    first = [name for name, curve in zip(whole, curves, strict=True) if curve[epoch] >= mark]
    return (
        f"First to {percent(mark)}, in epoch {epoch + 1}: {', '.join(first)}. {ending} "
        "Another seed or learning rate can change the order."
    )
