"""A plan says what to train. It becomes a job for the server's queue, unless it is too large."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any

from looplab.engine import Corpus, InputError, SleepyListener
from looplab.engine.training.loop import Training
from looplab.lessons.kit.data.chooser import OWN, ROOMS_TEXTS
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER
from looplab.lessons.kit.declare.settings import Changes, Control, Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE
from looplab.lessons.kit.declare.visitor import Visitor
from looplab.lessons.kit.text import clip
from looplab.lessons.server.training import TrainingJob
from looplab.lessons.train import controls
from looplab.lessons.train.controls import (
    CORPUS,
    EPOCHS,
    GAP,
    HIDDEN,
    MAX_LENGTH,
    MODE,
    MODEL,
    ROWS,
    RUN_CONTROLS,
    SEED,
    VECTOR_SIZE,
    VECTORS,
)
from looplab.lessons.train.model.cost import RunCost, estimate
from looplab.lessons.train.runs.data import ChosenData

# For one run, by its estimate.
SECONDS_LIMIT = 30
BYTES_LIMIT = 80 * 2**20


@dataclass(frozen=True, eq=False)
class TrainingPlan:
    """A run's settings and the names of its data. It holds no data, so a visitor may keep it."""

    settings: Settings
    sources: dict[Control[Any], tuple[str, str]]  # each chooser's content key and name
    frozen_size: int | None  # of pretrained vectors

    @cached_property
    def values(self) -> dict[Control[Any], Hashable]:
        """The value of each control that makes a difference. Equal values give equal runs."""
        values = {c: self.settings[c] for c in RUN_CONTROLS if controls.applies(c, self.settings)}
        values = {c: tuple(sorted(v)) if isinstance(v, tuple) else v for c, v in values.items()}
        return values | {chooser: key for chooser, (key, _) in self.sources.items()}

    @property
    def key(self) -> str:
        """A short name for a link. A run's letter won't do, because a later run may get the same one."""
        named = [(control.key, value) for control, value in self.values.items()]
        return blake2b(repr(named).encode(), digest_size=4).hexdigest()

    @property
    def paced(self) -> bool:
        return MODE in self.values

    def but(self, changes: Changes) -> "TrainingPlan":
        return replace(self, settings=self.settings.but(changes))

    def changes_from(self, now: Settings) -> Changes:
        """What turns `now` into this plan. A default stays unnamed, unless it would then be another one."""
        given = {c: self.settings.given.get(c.key) for c in RUN_CONTROLS}
        then = now.but(given)
        return given | {c: self.settings[c] for c in RUN_CONTROLS if then[c] != self.settings[c]}

    def has_lost_its_data(self, visitor: Visitor) -> bool:
        """Whether an upload, or a room's texts, is no longer what this plan was made with."""
        now = Settings(self.settings.given, visitor)
        return any(
            getattr(chooser.data(now), "key", now[chooser]) != self.values[chooser]
            for chooser in (CORPUS, VECTORS)
            if now[chooser] in (OWN, ROOMS_TEXTS)
        )

    def baseline(self) -> "TrainingPlan":
        """The mean of the same vectors on the same texts. The rest is at its default, as a fixed mark."""
        kept: tuple[Control[Any], ...] = (CORPUS, GAP, ROWS, VECTORS, VECTOR_SIZE, MAX_LENGTH, EPOCHS)
        return replace(self, settings=Settings().but({c: self.settings[c] for c in kept} | {MODEL: "mean"}))

    def racers(self) -> list["TrainingPlan"]:
        """This plan with each optimizer, for as many epochs. All but its own take their default rates."""
        same = self.but({EPOCHS: self.settings[EPOCHS]})
        own = self.settings[OPTIMIZER]
        return [same if name == own else same.but({OPTIMIZER: name}) for name in OPTIMIZER.options]

    def differences(self, other: "TrainingPlan") -> list[Control[Any]]:
        """The controls that both runs use, and set differently."""
        return [c for c, value in self.values.items() if other.values.get(c, value) != value]

    def shown(self, control: Control[Any]) -> str:
        """One value, as its control shows it."""
        if control in self.sources:
            return clip(self.sources[control][1], 40)
        value = self.values[control]
        return control.options[str(value)] if isinstance(control, Choice) else control.write(value)


def plan_of(settings: Settings, data: ChosenData) -> TrainingPlan:
    corpus, vectors = data.corpus, data.vectors
    # While a choice is still loading, the chooser gives the one before it.
    if isinstance(corpus, str):
        settings = settings.but({CORPUS: corpus})
    sources: dict[Control[Any], tuple[str, str]] = {
        CORPUS: (corpus if isinstance(corpus, str) else corpus.key, data.corpus_name),
        VECTORS: (vectors.key, vectors.name) if vectors else ("none", "learned"),
    }
    # Without the visitor, whose uploads a kept plan must not hold on to.
    return TrainingPlan(Settings(settings.given), sources, vectors.value.matrix.shape[1] if vectors else None)


def cost_of(plan: TrainingPlan, data: ChosenData) -> RunCost:
    """Raises InputError for a run that can't be made, and says what to change."""
    settings = plan.settings
    if data.vectors is None and settings[VECTORS] != "none":
        raise InputError("The word vectors aren't there yet. Look under More settings, in Tensor.")
    split, design = data.split(settings), controls.design_of(settings)
    cost = estimate(
        split.sizes, split.classes, design, plan.frozen_size, settings[EPOCHS], controls.sampler_of(settings)
    )
    if cost.bytes > BYTES_LIMIT:
        raise InputError(
            f"This run would take about {cost.bytes >> 20:,} MB, and the limit is {BYTES_LIMIT >> 20} MB. "
            f"Reduce {_any_of(plan, BATCH_SIZE, MAX_LENGTH, HIDDEN, VECTOR_SIZE)}."
        )
    if cost.seconds > SECONDS_LIMIT:
        fitting = int(SECONDS_LIMIT / cost.seconds * settings[EPOCHS])
        raise InputError(
            f"This run would take about {cost.seconds:,.0f} s, and the limit is {SECONDS_LIMIT} s. Reduce "
            + (f"“{EPOCHS.label}” to {fitting}, or reduce " if fitting else "")
            + _any_of(plan, ROWS, HIDDEN, MAX_LENGTH)
            + (f", or raise “{BATCH_SIZE.label}”." if settings[BATCH_SIZE] < BATCH_SIZE.default else ".")
        )
    return cost


def _any_of(plan: TrainingPlan, *suspects: Control[Any]) -> str:
    *others, last = (f"“{control.label}”" for control in suspects if control in plan.values)
    return f"{', '.join(others)} or {last}"


def job_for(plan: TrainingPlan, data: ChosenData, present: Callable[[], bool]) -> TrainingJob:
    settings, cost = data.fit_schedule(plan.settings), cost_of(plan, data)
    split, vectors = data.split(settings), data.vectors.value if data.vectors else None

    def start() -> tuple[Training, Corpus]:
        parts = controls.optimizer_of(settings), controls.sampler_of(settings)
        design = controls.design_of(settings)
        training = Training(
            split.train, split.test, design, vectors, settings[EPOCHS], settings[SEED], *parts
        )
        return training, split.test

    if timers := controls.timers_of(settings):
        held = cost.bytes if "forward" in timers else cost.resting_bytes
        return TrainingJob(start, held, present, listener=SleepyListener(timers, settings[MODE]))
    key = tuple((control.key, value) for control, value in plan.values.items())
    return TrainingJob(start, cost.resting_bytes, present, key if data.shared else None)
