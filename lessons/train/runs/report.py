"""A run at one moment, as plain values. It is all that a view knows of a run."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mean

from looplab.engine.pacing.listener import Call
from looplab.lessons.kit.model.review import Review
from looplab.lessons.server.training import Status
from looplab.lessons.train.controls import EPOCHS, SEED
from looplab.lessons.train.runs.plans import TrainingPlan

FINISHED = "finished"


@dataclass(frozen=True, eq=False)
class RunReport:
    """Where a field doesn't speak of seeds, it is about the plan's own seed."""

    letter: str
    plan: TrainingPlan
    statuses: Mapping[int, Status]  # by seed
    reviews: Mapping[int, Review]  # by seed, for those that have begun
    baseline: float | None = None  # the baseline's held-out accuracy, once it has finished
    live: bool = False  # whether a seed or the baseline has yet to end
    queue_position: int = 0  # in the queue, while it waits
    error: str = ""
    reused: bool = False
    repeat_stopped: bool = False  # it was being trained again, and this is the earlier result
    abandoned: bool = False  # a seed was stopped because the page had lost its connection
    calls: Sequence[Call] = ()  # as a paced run's listener measured them
    sleep_used_up: bool = False

    @property
    def status(self) -> Status:
        return self.statuses[self.plan.settings[SEED]]

    @property
    def review(self) -> Review | None:
        return self.reviews.get(self.plan.settings[SEED])

    def fate(self, seed: int) -> str:
        """One word for a seed: waiting, running, finished, diverged, stopped or failed."""
        review, status = self.reviews.get(seed), self.statuses[seed]
        if review and review.diverged:
            return "diverged"
        whole = review and review.epochs == self.plan.settings[EPOCHS] and status.ended
        return FINISHED if whole else status.name.lower()

    @property
    def cut_short(self) -> str:
        """How any seeds ended early, such as "2 of 3 seeds diverged", or "stopped" for a single seed."""
        fates = Counter(self.fate(seed) for seed, status in self.statuses.items() if status.ended)
        seeds = len(self.statuses)
        return ", ".join(
            f"{count} of {seeds} seeds {fate}" if seeds > 1 else fate
            for fate, count in fates.items()
            if fate != FINISHED
        )

    @property
    def finished(self) -> list[Review]:
        """The seeds that went through every epoch."""
        return [each for each in self.reviews.values() if each.epochs == self.plan.settings[EPOCHS]]

    @property
    def accuracies(self) -> list[float]:
        """Each finished seed's last held-out accuracy."""
        return [float(each.curves["test_accuracy"][-1]) for each in self.finished]

    def mean(self, fact: str) -> float:
        """One field of a review, averaged over the finished seeds."""
        return float(mean(getattr(each, fact) for each in self.finished))
