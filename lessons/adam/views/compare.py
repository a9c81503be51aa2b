"""Fair comparisons: Adam against the optimizers before it, against pinned runs, and in three frameworks."""

from dataclasses import replace
from functools import lru_cache, partial

from looplab.engine.optimizer_names import optimizer_named
from looplab.lessons.adam.controls import pins
from looplab.lessons.adam.controls.adam import FOLDS, LR, recipe
from looplab.lessons.adam.controls.surface import SURFACE, landscape
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.measures import rank
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.runs import adam_run, baseline_run
from looplab.lessons.adam.views import frameworks
from looplab.lessons.adam.views.charts import loss_curves, over_steps, surface_map, trails
from looplab.lessons.adam.views.drawn_run import DrawnRun, rival
from looplab.lessons.adam.views.markup import ButtonPanel, badge
from looplab.lessons.adam.views.pinned_runs import pinned
from looplab.lessons.adam.views.sentences import verdict, warning
from looplab.lessons.kit.declare.controls import Choice, Choices, Number
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.table import table

# Each optimizer's name, and the idea that it added.
BASELINES = {
    "sgd": ("SGD", "steps along the gradient"),
    "momentum": ("Momentum", "adds up past gradients"),
    "nesterov": ("Nesterov", "momentum that looks ahead"),
    "adagrad": ("AdaGrad", "divides by all past sizes"),
    "rmsprop": ("RMSProp", "divides by recent sizes"),
}

AGAINST = Choice(
    "against",
    "Compare",
    "baselines",
    "Adam with the optimizers that led to it, or the Adam of three frameworks with each other.",
    options={"baselines": "optimizers", "frameworks": "frameworks"},
    style="buttons",
)
RIVALS = Choices(
    "baselines",
    "Race against",
    ("sgd", "momentum", "rmsprop"),
    "Each starts at the best rate that a sweep finds for it on this surface.",
    options={kind: name for kind, (name, _) in BASELINES.items()},
    when=lambda settings: settings[AGAINST] == "baselines",
)


@lru_cache(maxsize=256)
def _best_rate(land: Landscape, optimizer: str | Recipe) -> float:
    if isinstance(optimizer, str):
        return sweeps.best_rate(land, partial(optimizer_named, optimizer))
    return sweeps.best_rate(land, lambda rates: optimizer.make(land.steps, lr=rates), most=LR.most)


def _rate(kind: str) -> Number:
    return replace(
        LR,
        key=f"{kind}_lr",
        label=f"{BASELINES[kind][0]}'s rate",
        help="Starts at the best rate that a sweep finds. Raise it to see the run diverge.",
        most=float(sweeps.RATES[-1]),
        default_for=lambda settings: _best_rate(landscape(settings), kind),
        when=lambda settings: settings[AGAINST] == "baselines" and kind in settings[RIVALS],
    )


RATES = {kind: _rate(kind) for kind in BASELINES}


def draw(settings: Settings) -> Scene:
    if settings[AGAINST] == "frameworks":
        return frameworks.draw(settings)
    land = landscape(settings)
    racing = {LR: DrawnRun("Adam", adam_run(land, recipe(settings)), detail="momentum and RMSProp together")}
    best = {LR: _best_rate(land, replace(recipe(settings), lr=1.0))}
    for index, (kind, (name, idea)) in enumerate(BASELINES.items()):
        if kind in settings[RIVALS]:
            racing[RATES[kind]] = rival(index, name, baseline_run(land, kind, settings[RATES[kind]]), idea)
            best[RATES[kind]] = _best_rate(land, kind)
    shown_runs = [*racing.values(), *pinned(settings).values()]
    return Scene(
        _summary(land, shown_runs),
        [
            [
                surface_map(land, trails(shown_runs)),
                replace(loss_curves(land, shown_runs, legend=False), width=1.15),
            ],
            [_results(settings, land, racing, best)],
        ],
        scrubber=over_steps(land),
        warning=warning(settings, shown_runs),
        downloads=[shown.download for shown in shown_runs],
    )


def _summary(land: Landscape, shown_runs: list[DrawnRun]) -> str:
    ranked = sorted(shown_runs, key=lambda shown: rank(land, shown.run))
    named = [shown for shown in ranked if shown is shown_runs[0] or shown is ranked[0] or shown is ranked[-1]]
    return "; ".join(f"{shown.name} {verdict(land, shown.run)}" for shown in named) + "."


def _results(
    settings: Settings, land: Landscape, racing: dict[Number, DrawnRun], best: dict[Number, float]
) -> Markup:
    panel, rows = ButtonPanel(), []
    for control, shown in racing.items():
        rate, text = control.write(settings[control]), control.write(best[control])
        use = panel.button(
            f"use the best, {text}", {control: best[control]}, says=f"{shown.name}: use the best, {text}"
        )
        rate += ", its best" if settings[control] == best[control] else f" {use}"
        rows.append([badge(shown), shown.detail, rate, verdict(land, shown.run)])
    for pin, shown in pinned(settings).items():
        unpin = panel.button("unpin", {pin: None}, says=f"{shown.name}: unpin")
        rows.append([badge(shown), shown.detail, unpin, verdict(land, shown.run)])
    corner = panel.button("Pin Adam's run", free) if (free := pins.pin(settings)) else "Run"
    html = table([corner, "What it does", "Learning rate", "Result"], rows)
    return panel.markup("Results", "Each run's learning rate and result.", html)


_SGD_RATE, *_OTHER_RATES = RATES.values()
VIEW = View(
    "compare",
    "Compare",
    draw,
    (AGAINST, SURFACE, RIVALS, replace(LR, label="Adam's rate"), _SGD_RATE),
    folds={"The other optimizers' rates": _OTHER_RATES, **FOLDS},
)
