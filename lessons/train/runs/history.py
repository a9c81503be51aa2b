"""One visitor's runs: the latest six, each with its seeds and its baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from looplab.engine import InputError, Vectors
from looplab.engine.training.classifier import Classifier
from looplab.lessons.kit.data import Loaded
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.visitor import Owner, Visitor
from looplab.lessons.server.rooms import ROOMS
from looplab.lessons.server.trained_runs import TrainedRun
from looplab.lessons.server.training import QUEUE, Status, TrainingJob
from looplab.lessons.train.controls import EPOCHS, SEED, VECTORS
from looplab.lessons.train.model.explanation import Reading, read_text
from looplab.lessons.train.runs.data import ChosenData, chosen
from looplab.lessons.train.runs.plans import TrainingPlan, job_for, plan_of
from looplab.lessons.train.runs.report import RunReport

LETTERS = "ABCDEF"
# Seconds between redraws. They grow with the queue, so that all who watch cost about as much as one.
REDRAW, SLOWEST_REDRAW = 0.15, 2.0


@dataclass(eq=False)
class KeptRun:
    """One plan, trained with its own seed and perhaps with the next ones too."""

    letter: str
    plan: TrainingPlan
    latest: dict[int, TrainingJob]  # by seed
    baseline: TrainingJob
    earlier: dict[int, TrainingJob] = field(default_factory=dict)  # finished seeds that are being repeated
    last_read: tuple[str, Reading] | None = None  # the visitor's sentence, as this run read it

    @property
    def seeds(self) -> dict[int, TrainingJob]:
        """A repeat that was stopped gives way to the result that it repeated."""
        return {
            seed: job if _usable(job) else self.earlier.get(seed, job) for seed, job in self.latest.items()
        }

    @property
    def job(self) -> TrainingJob:
        return self.seeds[self.plan.settings[SEED]]

    @property
    def jobs(self) -> list[TrainingJob]:
        return [self.baseline, *self.seeds.values()]

    @property
    def live(self) -> bool:
        return not all(job.ended.is_set() for job in self.jobs)

    def report(self) -> RunReport:
        # The statuses are read first, so that a seed that has ended always comes with its whole review.
        live, seeds = self.live, self.seeds
        statuses = {seed: job.status for seed, job in seeds.items()}
        baseline = self.baseline.review() if self.baseline.status is Status.DONE else None
        listener = self.job.listener
        return RunReport(
            self.letter,
            self.plan,
            statuses,
            {seed: review for seed, job in seeds.items() if (review := job.review())},
            baseline=baseline.accuracy if baseline else None,
            live=live,
            queue_position=QUEUE.queue_position(self.job),
            error=self.job.error,
            reused=self.job.reused,
            repeat_stopped=seeds != self.latest,
            abandoned=any(job.abandoned for job in self.latest.values() if job.status is Status.STOPPED),
            calls=list(listener.calls) if listener else (),
            sleep_used_up=listener is not None and listener.sleep_left_ms <= 0,
        )

    @property
    def finished(self) -> bool:
        """Whether the plan's own seed went through every epoch."""
        result = self.job.result
        return result is not None and result.review.epochs == self.plan.settings[EPOCHS]

    def classifier(self, vectors: Loaded[Vectors] | None) -> Classifier:
        """The ended run's model. It is kept without frozen vectors, so it needs the chooser's."""
        classifier = self.job.result.classifier if self.job.result else None
        if classifier is None:
            raise InputError(
                f"The server needed the memory that held run {self.letter}'s weights. "
                "Train it again to get them back."
            )
        if self.plan.frozen_size is not None:
            if vectors is None or vectors.key != self.plan.values[VECTORS]:
                raise InputError(
                    f"Run {self.letter} used other word vectors. Choose them again, or press Train."
                )
            classifier = replace(classifier, frozen=vectors.value, vocabulary=vectors.value.index)
        return classifier

    def read(self, text: str, vectors: Loaded[Vectors] | None) -> Reading:
        """How the ended run reads a text."""
        classifier = self.classifier(vectors)
        if self.last_read is None or self.last_read[0] != text:
            self.last_read = text, read_text(classifier, text)
        return self.last_read[1]


class RunHistory:
    """`present` says whether the visitor is still connected."""

    def __init__(self, present: Callable[[], bool], owner: Owner) -> None:
        self._present, self._owner = present, owner
        self.entries: list[KeptRun] = []  # the oldest first

    @property
    def live(self) -> bool:
        return any(entry.live for entry in self.entries)

    def find(self, plan: TrainingPlan) -> KeptRun | None:
        return next((entry for entry in self.entries if entry.plan.values == plan.values), None)

    def showing(self, plan: TrainingPlan) -> KeptRun | None:
        """The run of these settings, or else the latest."""
        return self.find(plan) or (self.entries[-1] if self.entries else None)

    def pushed_out(self, plans: Sequence[TrainingPlan]) -> list[KeptRun]:
        """The oldest runs, which would have to make room for these."""
        others = [entry for entry in self.entries if all(entry.plan.values != plan.values for plan in plans)]
        return others[: max(len(others) + len(plans) - len(LETTERS), 0)]

    def reports(self) -> list[RunReport]:
        return [entry.report() for entry in self.entries]

    def start(
        self, plans: Sequence[TrainingPlan], data: ChosenData, seeds: int = 1, again: bool = False
    ) -> None:
        """Queue what is missing of these plans, which share a baseline. If any is refused, nothing changes.

        `again` repeats a finished run, so that it can be watched, unless others are waiting for the server.
        """
        wanted = []
        for plan in plans:
            old, first = self.find(plan), plan.settings[SEED]
            jobs = {seed: job for seed, job in old.seeds.items() if _usable(job)} if old else {}
            for seed in range(first, first + seeds):
                repeat = again and seed in jobs and jobs[seed].ended.is_set()
                if repeat or seed not in jobs:
                    jobs[seed] = self._job(plan.but({SEED: seed}), data)
                    jobs[seed].afresh = repeat and not len(QUEUE)
            wanted.append((plan, old, jobs))
        had = self.find(plans[0])
        baseline = had.baseline if had and _usable(had.baseline) else self._job(plans[0].baseline(), data)
        held = self._jobs()
        asked = [baseline, *(job for *_, jobs in wanted for job in jobs.values())]
        QUEUE.submit(*(job for job in asked if job not in held))

        leaving = [*self.pushed_out(plans), *(old for _, old, _ in wanted)]
        self.entries = [entry for entry in self.entries if entry not in leaving]
        taken = {entry.letter for entry in (*self.entries, *(old for _, old, _ in wanted if old))}
        free = (letter for letter in LETTERS if letter not in taken)
        for plan, old, jobs in wanted:
            done = {seed: job for seed, job in old.seeds.items() if job.status is Status.DONE} if old else {}
            earlier = old.earlier | done if old else {}
            self.entries.append(KeptRun(old.letter if old else next(free), plan, jobs, baseline, earlier))
        QUEUE.stop(*(held - self._jobs()))

    def stop(self) -> None:
        QUEUE.stop(*self._jobs())

    def wait(self, seconds: float) -> None:
        """Until every job has ended, or one has kept us waiting this long."""
        all(job.ended.wait(seconds) for job in self._jobs())

    def _jobs(self) -> set[TrainingJob]:
        return {job for entry in self.entries for job in entry.jobs}

    def _job(self, plan: TrainingPlan, data: ChosenData) -> TrainingJob:
        job = job_for(plan, data, self._present)
        job.owner, job.for_class = self._owner, ROOMS.hosts_a_class(self._owner.browser)
        return job


def _usable(job: TrainingJob) -> bool:
    return job.status not in (Status.STOPPED, Status.FAILED)


@dataclass
class Histories:
    """A guide or lecture has runs of its own, so its steps neither show nor replace the visitor's."""

    own: RunHistory
    of_steps: RunHistory
    in_step: bool = False  # set by each run of the page, since the request for a scene names no step


def histories_of(settings: Settings) -> Histories:
    visitor = settings.visitor
    new = partial(RunHistory, visitor.present, visitor.owner)
    return visitor.own("training runs", lambda: Histories(new(), new()))


def history_of(settings: Settings) -> RunHistory:
    """The runs that the visitor whose settings these are now sees."""
    both = histories_of(settings)
    return both.of_steps if both.in_step else both.own


def find_trained(visitor: Visitor, key: str) -> TrainedRun | None:
    """The visitor's own finished run with this key, for another lesson to draw."""
    runs = histories_of(Settings({}, visitor)).own.entries
    kept = next((each for each in runs if each.plan.key == key and each.finished), None)
    if kept is None:
        return None
    settings, name = Settings(kept.plan.settings.given, visitor), f"Run {kept.letter}"
    data = chosen(settings)
    if plan_of(settings, data).values != kept.plan.values:
        raise InputError(
            f"The server no longer has the texts or the word vectors of run {kept.letter}. "
            "Choose them again on the Train page, and open the run from there."
        )
    accuracy = float(kept.report().reviews[settings[SEED]].curves["test_accuracy"][-1])
    return TrainedRun(name, kept.classifier(data.vectors), accuracy, data.split(settings).train)


def refresh(settings: Settings) -> float | None:
    """Seconds between redraws while a run is under way."""
    return min(REDRAW * max(len(QUEUE), 2), SLOWEST_REDRAW) if history_of(settings).live else None


def on_show(settings: Settings) -> tuple[RunReport | None, TrainingPlan]:
    """The run that a view of one run shows, and the plan that the controls now describe."""
    plan = plan_of(settings, chosen(settings))
    kept = history_of(settings).showing(plan)
    return kept.report() if kept else None, plan
