"""Up to four runs on one chart and in one table, with a warning against reading noise as an effect."""

from itertools import combinations
from statistics import mean
from typing import Any, NamedTuple

from looplab.engine.review import Review, noise
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Changes
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS, SHUFFLE
from looplab.lessons.kit.stage.palette import DASHES, GREY, SERIES, SYMBOLS, tint
from looplab.lessons.kit.text import as_csv, for_html, format_number
from looplab.lessons.server.training import Status
from looplab.lessons.train.controls import CORPUS, EPOCHS, GAP, MODEL, ROWS, RUN_CONTROLS, SEED
from looplab.lessons.train.curves import accuracy_axis, curve, curves, epoch_axis, level, progress_of
from looplab.lessons.train.plans import Plan
from looplab.lessons.train.runs import LETTERS, Entry, Runs

MEASURES = ("train_loss", "train_accuracy", "test_loss", "test_accuracy")
STYLE = """<style>
@media (max-width: 760px) { #runs :is(th, td) { padding-inline: .2rem; font-size: .8rem } }
</style>"""


class Row(NamedTuple):
    """A run, with one reading of each of its seeds."""

    entry: Entry
    reviews: dict[int, Review]

    @property
    def finished(self) -> list[Review]:
        return [each for each in self.reviews.values() if each.epochs == self.entry.plan.settings[EPOCHS]]

    @property
    def accuracies(self) -> list[float]:
        return [float(each.curves["test_accuracy"][-1]) for each in self.finished]

    def mean(self, fact: str) -> float:
        return float(mean(getattr(each, fact) for each in self.finished))


def compare(runs: Runs, plan: Plan) -> Scene:
    if not runs.entries:
        return curves(runs, plan)
    rows = [Row(entry, entry.reviews()) for entry in runs.entries]
    in_order = sorted(rows, key=lambda row: row.entry.letter)
    table = _table(in_order, runs.find(plan), runs.live)
    return Scene(_summary(rows), [[_chart(in_order)], [table]])


def _summary(rows: list[Row]) -> str:
    """About the run that is under way, or else about the latest two."""
    for entry, reviews in rows:
        if entry.live:
            if progress := not entry.job.ended.is_set() and progress_of(
                entry, reviews.get(entry.plan.settings[SEED])
            ):
                return progress
            ended = sum(job.ended.is_set() for job in entry.seeds.values())
            return f"Run {entry.letter} has finished {ended} of its {len(entry.seeds)} seeds."
    last = rows[-1]
    if not last.finished:
        return progress_of(last.entry, last.entry.job.review())
    before = next((row for row in rows[-2::-1] if row.finished), None)
    if before and len(before.finished) >= len(last.finished):
        return _verdict(before, last)
    if len(last.finished) > 1:
        low, high = min(last.accuracies), max(last.accuracies)
        return (
            f"The seed alone moves run {last.entry.letter} from {low:.1%} to {high:.1%}, "
            f"so a gap under {100 * (high - low):.1f} points is no evidence."
        )
    return (
        f"Run {last.entry.letter} gets {last.accuracies[0]:.0%}. Change a setting and press Train to compare."
    )


def _verdict(one: Row, other: Row) -> str:
    behind, ahead = sorted((one, other), key=lambda row: mean(row.accuracies))
    gap, changed = (
        mean(ahead.accuracies) - mean(behind.accuracies),
        one.entry.plan.differences(other.entry.plan),
    )
    if {CORPUS, GAP, ROWS} & set(changed):
        return "The latest two runs were tested on different texts, so their accuracies don't compare."
    if min(len(one.finished), len(other.finished)) > 1:
        clear = min(ahead.accuracies) > max(behind.accuracies)
        doubt = "on every seed" if clear else "but their seeds overlap"
    else:
        luck = noise(mean(one.accuracies + other.accuracies), one.finished[0].tested)
        doubt = "more than luck explains" if gap > luck * 2**0.5 else "which could be luck"
    lead = f"{ahead.entry.letter} leads {behind.entry.letter} by {100 * gap:.1f} points, {doubt}"
    lead = lead if gap > 1e-9 else "both are equally accurate"
    random, bucketed = sorted((one, other), key=lambda row: row.entry.plan.settings[NUM_BUCKETS])
    if changed != [NUM_BUCKETS] or random.entry.plan.settings[NUM_BUCKETS] > 1:
        return f"Of the latest two runs, {lead}."
    padding = f"{random.mean('padding_share'):.0%} to {bucketed.mean('padding_share'):.0%}"
    seconds = f"{format_number(random.mean('seconds'), 2)} to {format_number(bucketed.mean('seconds'), 2)} s"
    return f"Bucketing took padding from {padding} and work from {seconds}; {lead}."


def _look(entry: Entry) -> tuple[str, str, str]:
    place = LETTERS.index(entry.letter)
    return SERIES[place], DASHES[place], SYMBOLS[place]


def _chart(rows: list[Row]) -> Plot:
    epochs = max(row.entry.plan.settings[EPOCHS] for row in rows)
    traces = []
    for entry, reviews in rows:
        colour, dash, symbol = _look(entry)
        for seed, review in reviews.items():
            trace = curve(entry.letter, review.curves["test_accuracy"], colour, dash, symbol)
            if seed != entry.plan.settings[SEED]:
                faint = {"color": tint(colour, 0.5), "dash": dash, "width": 1.5}
                trace |= {"name": f"{entry.letter}, seed {seed}", "line": faint, "showlegend": False}
            traces.append(trace | {"legendgroup": entry.letter})
    every = [review for row in rows for review in row.reviews.values()]
    if len(chances := {review.chance for review in every}) == 1:
        traces.append(level("chance", min(chances), epochs, GREY, "dot"))
    lowest = min((review.curves["test_accuracy"].min(initial=review.chance) for review in every), default=0.5)
    return Plot(
        "Held-out accuracy",
        "Each run's accuracy on the held-out texts after each epoch. Fainter lines are further seeds.",
        traces,
        {
            "xaxis": epoch_axis(epochs),
            "yaxis": accuracy_axis(lowest) | {"title": {"text": "held-out accuracy"}},
            "legend": {"orientation": "v", "x": 1.01, "yanchor": "top", "tracegroupgap": 0},
            "showlegend": True,
        },
        phone={"legend": {"orientation": "h", "x": 0, "yanchor": "bottom"}},
        height=190,
        heading=False,
    )


def _differing(plans: list[Plan]) -> list[Control[Any]]:
    changed = {control for one, other in combinations(plans, 2) for control in one.differences(other)}
    return [control for control in dict.fromkeys((MODEL, *RUN_CONTROLS)) if control in changed] or [MODEL]


def _table(rows: list[Row], current: Entry | None, live: bool) -> Markup:
    differing = _differing([row.entry.plan for row in rows])

    def restore(letter: str) -> Changes:
        plan = {row.entry.letter: row.entry.plan for row in rows}[letter]
        return {control: plan.settings.given.get(control.key) for control in RUN_CONTROLS}

    lines = []
    for row in rows:
        entry, plan = row.entry, row.entry.plan
        what = " · ".join(_setting(plan, control) for control in differing if control in plan.values)
        state = "disabled" if live else f'data-click="{entry.letter}"'
        button = (
            f'<button {state} aria-pressed="{str(entry is current).lower()}" title="Use these settings" '
            f'style="min-height:1.6rem;font-weight:700;color:{_look(entry)[0]}">{entry.letter}</button>'
        )
        numbers = "".join(f'<td class="number">{cell}</td>' for cell in _numbers(row))
        lines.append(f"<tr><td>{button}</td><td>{for_html(what)}</td>{numbers}</tr>")
    head = "".join(
        f'<th class="number">{name}</th>' for name in ("Accuracy", "Parameters", "Padding", "Work")
    )
    html = f"{STYLE}<table id=runs><tr><th>Run</th><th>What differs</th>{head}</tr>{''.join(lines)}</table>"
    return Markup(
        "Table", "What differed between the runs, and their results.", html, heading=False, on_click=restore
    )


def _setting(plan: Plan, control: Control[Any]) -> str:
    if control is NUM_BUCKETS and plan.settings[NUM_BUCKETS] == 1 and plan.settings[SHUFFLE]:
        return "Buckets: 1, so random batches"
    return plan.shown(control) if control in (MODEL, CORPUS) else f"{control.label}: {plan.shown(control)}"


def _numbers(row: Row) -> list[str]:
    job, accuracies = row.entry.job, row.accuracies
    if not accuracies:
        return ["diverged" if job.status is Status.DONE else job.status.name.lower(), "", "", ""]
    spread = f" ({min(accuracies):.1%} to {max(accuracies):.1%} over {len(accuracies)} seeds)"
    return [
        f"<b>{mean(accuracies):.1%}</b>" + spread * (len(accuracies) > 1),
        f"{row.finished[0].parameters:,}",
        f"{row.mean('padding_share'):.0%}",
        f"{format_number(row.mean('seconds'), 2)} s" + ", reused" * job.reused,
    ]


def as_table(runs: Runs) -> bytes:
    """A row for each epoch of each seed of each run, with every setting that made a difference."""
    lines = []
    for entry in sorted(runs.entries, key=lambda entry: entry.letter):
        for seed, review in entry.reviews().items():
            plan = entry.plan.but({SEED: seed})
            values = [_cell(plan, control) for control in RUN_CONTROLS]
            facts = [review.parameters, review.padding_share, review.seconds, review.diverged or ""]
            measured = zip(*(review.curves[name].tolist() for name in MEASURES), strict=True)
            epochs = list(enumerate(measured, 1)) or [(0, ("",) * len(MEASURES))]
            lines += [[entry.letter, epoch, *numbers, *facts, *values] for epoch, numbers in epochs]
    facts_head = ["parameters", "padding_share", "run_seconds", "diverged"]
    return as_csv(["run", "epoch", *MEASURES, *facts_head, *(control.key for control in RUN_CONTROLS)], lines)


def _cell(plan: Plan, control: Control[Any]) -> object:
    value = plan.values.get(control, "")
    return plan.shown(control) if control in plan.sources or isinstance(value, tuple) else value
