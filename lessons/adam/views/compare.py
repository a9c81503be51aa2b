"""Fair comparisons: one optimizer against the others and against pins, and Adam in three frameworks."""

from dataclasses import replace
from typing import NamedTuple

from looplab.lessons.adam.controls import pins
from looplab.lessons.adam.controls.optimizer import FOLDS, LR, OPTIMIZER, recipe
from looplab.lessons.adam.controls.surface import LOSS, SURFACE, landscape
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.measures import rank
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.runs import tuned_rate
from looplab.lessons.adam.views import frameworks
from looplab.lessons.adam.views.charts import loss_curves, over_steps
from looplab.lessons.adam.views.drawn_run import DrawnRun, rival, run_of, runs_columns
from looplab.lessons.adam.views.markup import ButtonPanel, badge
from looplab.lessons.adam.views.path_plot import path_plot
from looplab.lessons.adam.views.pinned_runs import pinned
from looplab.lessons.adam.views.sentences import verdict, warning
from looplab.lessons.kit.declare.controls import Choice, Choices, Number, Switch
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER_NAMES
from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE
from looplab.lessons.kit.stage.table import table

_IDEAS = {
    "sgd": "steps against the gradient",
    "momentum": "adds up earlier gradients",
    "nesterov": "momentum that looks ahead",
    "adagrad": "divides by the size of all gradients",
    "rmsprop": "divides by the size of recent gradients",
    "adam": "momentum and RMSProp together",
}
_CAUTION = (
    "A race on two weights proves little about a real network, which has thousands of weights and noisy "
    'gradients. <a href="train?view=compare&amp;race=true" target="_blank" '
    f'style="color:{BLUE}">Race them on a real network</a>.'
)

AGAINST = Choice(
    "against",
    "Compare",
    "baselines",
    "Compare the optimizers with each other, or compare Adam as three frameworks compute it.",
    options={"baselines": "optimizers", "frameworks": "frameworks"},
    style="buttons",
    when=lambda settings: settings[OPTIMIZER] == "adam",
)


def _racing(settings: Settings) -> bool:
    return settings[AGAINST] == "baselines" or not AGAINST.applies(settings)


RIVALS = Choices(
    "baselines",
    "Race against",
    ("sgd", "momentum", "rmsprop"),
    "Each of these starts at its best learning rate on this loss.",
    options=OPTIMIZER_NAMES,
    default_for=lambda settings: tuple(
        kind for kind in ("sgd", "momentum", "rmsprop", "adam") if kind != settings[OPTIMIZER]
    ),
    when=_racing,
)
TUNE = Switch(
    "tune",
    "Give each its best learning rate",
    False,
    "Tries a range of rates for every optimizer, yours too, and uses the one that does best.",
    when=_racing,
)


def _rate(kind: str) -> Number:
    return replace(
        LR,
        key=f"{kind}_lr",
        label=f"Learning rate of {OPTIMIZER_NAMES[kind]}",
        help="It starts at the best rate on this loss. Raise it to see what a rate that is too high does.",
        most=float(sweeps.RATES[-1]),
        default_for=lambda settings: tuned_rate(landscape(settings), Recipe(optimizer=kind)),
        when=lambda settings: _racing(settings) and kind in settings[RIVALS] and not settings[TUNE],
    )


RATES = {kind: _rate(kind) for kind in OPTIMIZER_NAMES}


class _Entry(NamedTuple):
    """One optimizer in the race."""

    control: Number  # sets its learning rate
    recipe: Recipe
    best: float  # its best learning rate
    shown: DrawnRun


def draw(settings: Settings) -> Scene:
    if not _racing(settings):
        return frameworks.draw(settings)
    land = landscape(settings)
    entries = _entries(settings, land)
    shown_runs = [*(entry.shown for entry in entries), *pinned(settings).values()]
    return Scene(
        _summary(land, shown_runs),
        [
            [path_plot(land, shown_runs), replace(loss_curves(land, shown_runs), width=1.15)],
            [_results(settings, land, entries)],
        ],
        scrubber=over_steps(land),
        caption=_CAUTION,
        warning=warning(settings, shown_runs),
        footnote=_footnote(settings, entries),
        downloads=[shown.download for shown in shown_runs],
        table=lambda: runs_columns(shown_runs),
    )


def _entries(settings: Settings, land: Landscape) -> list[_Entry]:
    """The chosen optimizer with all of the page's settings, and then the others with their usual ones."""
    own, entries = recipe(settings), []
    rivals = [(RATES[kind], Recipe(optimizer=kind)) for kind in OPTIMIZER_NAMES if kind in settings[RIVALS]]
    for control, each in [(LR, own), *rivals]:
        best = tuned_rate(land, each, control.most)
        used = replace(each, lr=best if settings[TUNE] else settings[control])
        shown = run_of(land, used)
        if control is not LR or settings[TUNE]:  # The advice would name controls that this run ignores.
            shown = replace(shown, cure=None)
        if control is not LR:
            name = f"Second {shown.name}" if each.optimizer == own.optimizer else shown.name
            shown = rival(list(OPTIMIZER_NAMES).index(each.optimizer), replace(shown, name=name))
        entries.append(_Entry(control, used, best, shown))
    return entries


def _summary(land: Landscape, shown_runs: list[DrawnRun]) -> str:
    """The best run, the chosen one and the worst."""
    ranked = sorted(shown_runs, key=lambda shown: rank(land, shown.run))
    named = [shown for shown in ranked if shown is shown_runs[0] or shown is ranked[0] or shown is ranked[-1]]
    return " ".join(f"{shown.name} {verdict(land, shown.run)}." for shown in named)


def _footnote(settings: Settings, entries: list[_Entry]) -> str:
    own, notes = entries[0].recipe, []
    if settings[TUNE] and any(entry.control.key in settings.given for entry in entries):
        notes.append("The best learning rates take the place of those that you set.")
    if own.schedule != "fixed" or own.warm_up or own.clip != "off" or own.weight_decay:
        notes.append(f"Only {entries[0].shown.name} uses your schedule, clipping and weight decay.")
    if settings[AGAINST] == "frameworks":
        notes.append("The frameworks can be compared only for Adam.")
    return " ".join(notes)


def _results(settings: Settings, land: Landscape, entries: list[_Entry]) -> Markup:
    panel, rows = ButtonPanel(), []
    for control, used, best, shown in entries:
        text = f"use the best, {control.write(best)}"
        use = panel.button(text, {control: best}, says=f"{shown.name}: {text}")
        rate = control.write(used.lr) + (", its best" if used.lr == best else f" {use}")
        rows.append([badge(shown), _IDEAS[used.optimizer], rate, verdict(land, shown.run)])
    for pin, shown in pinned(settings).items():
        unpin = panel.button("unpin", {pin: None}, says=f"{shown.name}: unpin")
        rows.append([badge(shown), shown.detail, unpin, verdict(land, shown.run)])
    free = pins.pin(settings.but({LR: entries[0].recipe.lr}))
    corner = panel.button(f"Pin {entries[0].shown.name}'s run", free) if free else "Run"
    html = table([corner, "What it does", "Learning rate", "Result"], rows)
    return panel.markup("Results", "Each run's learning rate and result.", html)


_OWN_RATE = replace(LR, when=lambda settings: not (_racing(settings) and settings[TUNE]))
# The race has many controls, so the box waits until the menu or a link asks for a formula.
_TYPED_LOSS = replace(LOSS, when=lambda settings: bool(settings[LOSS].strip()))
VIEW = View(
    "compare",
    "Race",
    draw,
    (_OWN_RATE, RIVALS, TUNE, AGAINST, OPTIMIZER, SURFACE, _TYPED_LOSS),
    folds={"The other optimizers' learning rates": tuple(RATES.values()), **FOLDS},
    live=False,
)
