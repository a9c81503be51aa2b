"""Fair comparisons: Adam against the optimizers before it, against pinned runs, and in three frameworks."""

from dataclasses import replace
from functools import lru_cache, partial

from looplab.engine.baselines import Baseline
from looplab.lessons.adam import pins
from looplab.lessons.adam.charts import loss_curves, over_steps, surface_map, trails
from looplab.lessons.adam.controls.adam import FOLDS, LR, recipe
from looplab.lessons.adam.controls.surface import SURFACE, landscape
from looplab.lessons.adam.markup import Sheet, badge, table
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.runs import Runner, adam_run, baseline_run, rival, verdict, warning
from looplab.lessons.adam.views import frameworks
from looplab.lessons.kit.declare.controls import Choice, Choices, Number
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings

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
        return sweeps.best_rate(land, partial(Baseline, optimizer))
    return sweeps.best_rate(land, lambda rates: optimizer.adam(land.steps, lr=rates), most=LR.most)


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
    racing = {LR: Runner("Adam", adam_run(land, recipe(settings)), detail="momentum and RMSProp together")}
    best = {LR: _best_rate(land, replace(recipe(settings), lr=1.0))}
    for index, (kind, (name, idea)) in enumerate(BASELINES.items()):
        if kind in settings[RIVALS]:
            racing[RATES[kind]] = rival(index, name, baseline_run(land, kind, settings[RATES[kind]]), idea)
            best[RATES[kind]] = _best_rate(land, kind)
    runners = [*racing.values(), *pins.pinned(settings).values()]
    return Scene(
        _summary(land, runners),
        [
            [
                surface_map(land, trails(runners)),
                replace(loss_curves(land, runners, legend=False), width=1.15),
            ],
            [_results(settings, land, racing, best)],
        ],
        scrubber=over_steps(land),
        warning=warning(settings, runners),
        downloads=[runner.download for runner in runners],
    )


def _summary(land: Landscape, runners: list[Runner]) -> str:
    def rank(runner: Runner) -> tuple[bool, int, float]:
        arrival = runner.run.arrival(land.goal)
        return bool(runner.run.fault), land.steps + 1 if arrival is None else arrival, runner.run.loss[-1]

    ranked = sorted(runners, key=rank)
    named = [
        runner for runner in ranked if runner is runners[0] or runner is ranked[0] or runner is ranked[-1]
    ]
    return "; ".join(f"{runner.name} {verdict(land, runner.run)}" for runner in named) + "."


def _results(
    settings: Settings, land: Landscape, racing: dict[Number, Runner], best: dict[Number, float]
) -> Markup:
    sheet, rows = Sheet(), []
    for control, runner in racing.items():
        rate, text = control.write(settings[control]), control.write(best[control])
        use = sheet.button(
            f"use the best, {text}", {control: best[control]}, says=f"{runner.name}: use the best, {text}"
        )
        rate += ", its best" if settings[control] == best[control] else f" {use}"
        rows.append([badge(runner), runner.detail, rate, verdict(land, runner.run)])
    for pin, runner in pins.pinned(settings).items():
        unpin = sheet.button("unpin", {pin: None}, says=f"{runner.name}: unpin")
        rows.append([badge(runner), runner.detail, unpin, verdict(land, runner.run)])
    corner = sheet.button("Pin Adam's run", free) if (free := pins.pin(settings)) else "Run"
    html = table([corner, "What it does", "Learning rate", "Result"], rows)
    return sheet.panel("Results", "Each run's learning rate and result.", html)


_SGD_RATE, *_OTHER_RATES = RATES.values()
VIEW = View(
    "compare",
    "Compare",
    draw,
    (AGAINST, SURFACE, RIVALS, replace(LR, label="Adam's rate"), _SGD_RATE),
    folds={"The other optimizers' rates": _OTHER_RATES, **FOLDS},
)
