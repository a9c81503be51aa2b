"""One visitor's runs: the latest four, each with its seeds and its baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from looplab.engine.review import Reading, Review
from looplab.lessons.server.training import QUEUE, Job, Status
from looplab.lessons.train.controls import SEED
from looplab.lessons.train.data import Data
from looplab.lessons.train.plans import Plan, job_for

LETTERS = "ABCD"


@dataclass(eq=False)
class Entry:
    """One plan, trained with its own seed and perhaps with the next ones too."""

    letter: str
    plan: Plan
    seeds: dict[int, Job]
    baseline: Job
    last_read: tuple[str, Reading] | None = None  # the visitor's sentence, as this run read it

    @property
    def job(self) -> Job:
        return self.seeds[self.plan.settings[SEED]]

    @property
    def jobs(self) -> list[Job]:
        return [self.baseline, *self.seeds.values()]

    @property
    def live(self) -> bool:
        return not all(job.ended.is_set() for job in self.jobs)

    def reviews(self) -> dict[int, Review]:
        """By seed, for those that have begun."""
        return {seed: review for seed, job in self.seeds.items() if (review := job.review())}

    def baseline_accuracy(self) -> float | None:
        result = self.baseline.result
        return result.review.accuracy if result and self.baseline.status is Status.DONE else None


class Runs:
    """`present` says whether the visitor is still connected."""

    def __init__(self, present: Callable[[], bool]) -> None:
        self._present = present
        self.entries: list[Entry] = []  # the oldest first

    @property
    def live(self) -> bool:
        return any(entry.live for entry in self.entries)

    def find(self, plan: Plan) -> Entry | None:
        return next((entry for entry in self.entries if entry.plan.values == plan.values), None)

    def showing(self, plan: Plan) -> Entry | None:
        """The run of these settings, or else the latest."""
        return self.find(plan) or (self.entries[-1] if self.entries else None)

    def start(self, plans: Sequence[Plan], data: Data, seeds: int = 1, again: bool = False) -> None:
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

        others = [entry for entry in self.entries if all(entry is not old for _, old, _ in wanted)]
        self.entries = others[max(len(others) + len(plans) - len(LETTERS), 0) :]
        taken = {entry.letter for entry in (*self.entries, *(old for _, old, _ in wanted if old))}
        free = (letter for letter in LETTERS if letter not in taken)
        for plan, old, jobs in wanted:
            self.entries.append(Entry(old.letter if old else next(free), plan, jobs, baseline))
        QUEUE.stop(*(held - self._jobs()))

    def stop(self) -> None:
        QUEUE.stop(*self._jobs())

    def wait(self, seconds: float) -> None:
        """Until every job has ended, or one has kept us waiting this long."""
        all(job.ended.wait(seconds) for job in self._jobs())

    def _jobs(self) -> set[Job]:
        return {job for entry in self.entries for job in entry.jobs}

    def _job(self, plan: Plan, data: Data) -> Job:
        return job_for(plan, data, self._present)


def _usable(job: Job) -> bool:
    return job.status not in (Status.STOPPED, Status.FAILED)
