"""One thread trains for everybody. The runs take turns, and while a paced run sleeps, the others go on.

More threads would only compete with the pages, and with each other, for Python's interpreter lock.
"""

import logging
import threading
import time
import weakref
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from threadpoolctl import threadpool_limits

from looplab.engine import Corpus, InputError
from looplab.engine.pacing.listener import SleepyListener
from looplab.engine.training.classifier import Classifier
from looplab.engine.training.loop import Training
from looplab.lessons.kit.declare.visitor import Owner
from looplab.lessons.kit.model.review import Review, review

MOST_JOBS = 160  # a class of forty, each with a baseline and three seeds
MOST_JOBS_EACH = 16  # for one browser; a race with its baseline has seven
LANES = 2  # unpaced runs under way at once, so that the others need not wait for one long run
PACED_BYTES = 96 * 2**20  # for all paced runs together; `LANES` bounds the memory of unpaced ones
MODEL_BYTES = 32 * 2**20  # for the weights of finished runs
RESULTS_KEPT = 128
MOST_SECONDS = 90  # of CPU time a run, in case its estimate was wrong
TURN = 0.002  # seconds
NAP = 0.01  # seconds for which training steps aside at a time, while the pages are at work
MOST_NAPS = 5  # in a row, so that training still advances on a server that is never idle
ROLL_CALL = 0.5  # seconds between checks of which visitors are still connected
GRACE = 10.0  # seconds that a visitor may be gone, so that a short loss of Wi-Fi stops no run


class Status(Enum):
    WAITING = auto()
    RUNNING = auto()
    DONE = auto()
    STOPPED = auto()
    FAILED = auto()

    @property
    def ended(self) -> bool:
        return self not in (Status.WAITING, Status.RUNNING)


@dataclass(eq=False)
class Result:
    """What is left of a run. The queue takes the classifier away when it needs the room.

    Frozen vectors belong to the data chooser's memory budget, so the classifier is kept without them.
    """

    review: Review
    classifier: Classifier | None
    bytes: int


@dataclass(eq=False)
class TrainingJob:
    """One visitor's request for one run."""

    # Builds the run, and gives the held-out texts with it. It is called only once the run's turn has come.
    start: Callable[[], tuple[Training, Corpus]] | None
    bytes: int  # that it holds while it sleeps
    present: Callable[[], bool]  # whether the visitor's tab is still connected
    key: Hashable | None = None  # equal keys give equal results, which anyone may see; None is private
    listener: SleepyListener | None = None
    afresh: bool = False  # train even if the result is known
    owner: Owner = field(default_factory=Owner)
    for_class: bool = False  # its owner hosts a room with students in it

    status: Status = Status.WAITING
    result: Result | None = None
    reused: bool = False
    error: str = ""
    abandoned: bool = False  # it was stopped because its visitor was gone
    ended: threading.Event = field(default_factory=threading.Event)

    _live: tuple[Training, Corpus] | None = None
    _steps: Iterator[str | None] | None = None
    _asleep_at: str | None = None
    _due: float = 0.0
    _seen: float = field(default_factory=time.monotonic)
    _stop: bool = False

    def review(self) -> Review | None:
        """The run as far as it has come."""
        live = self._live  # read once: the worker drops it, after it has set the result
        return self.result.review if self.result else review(*live) if live else None


class TrainingQueue:
    """Browsers take turns, after the host of a class. A paced run does not count against `LANES`."""

    def __init__(self, grace: float = GRACE) -> None:
        self._grace = grace
        self._jobs: list[TrainingJob] = []
        self._results: OrderedDict[Hashable, Result] = OrderedDict()
        self._models: list[weakref.ref[Result]] = []
        self._changed = threading.Condition()
        self._serving = False

    def __len__(self) -> int:
        return len(self._jobs)

    def submit(self, *jobs: TrainingJob) -> None:
        """Queue all of these, or none. One whose result is already known ends at once."""
        with self._changed:
            unknown = [job for job in jobs if job.afresh or not self._reuse(job)]
            self._check_room(unknown)
            self._jobs += unknown
            self._changed.notify()
            if unknown and not self._serving:
                threading.Thread(target=self._serve, name="training", daemon=True).start()
                self._serving = True

    def _check_room(self, new: list[TrainingJob]) -> None:
        staying = [job for job in self._jobs if not job._stop]
        held = Counter(job.owner.name for job in (*staying, *new))
        for job in new:
            if held[job.owner.name] > MOST_JOBS_EACH:
                raise InputError(
                    f"One browser may have {MOST_JOBS_EACH} runs in the queue, in all its tabs together. "
                    "Wait for some of yours to end, or press Stop."
                )
            if held.total() > MOST_JOBS + MOST_JOBS_EACH * job.for_class:
                raise InputError(f"The queue is full, with {len(staying)} runs. Try again in a moment.")

    def stop(self, *jobs: TrainingJob) -> None:
        """End these jobs after their present step, or at once if they are waiting or asleep."""
        with self._changed:
            for job in jobs:
                job._stop = True
            self._changed.notify()

    def queue_position(self, job: TrainingJob) -> int:
        """1 for the next job to start, and 0 for one that isn't waiting."""
        with self._changed:
            waiting = self._waiting()
        return waiting.index(job) + 1 if job in waiting else 0

    def _waiting(self) -> list[TrainingJob]:
        """A host's jobs, then every browser's first, then every browser's second, and so on."""
        counts: Counter[object] = Counter()
        priorities = {}
        for job in self._jobs:
            counts[job.owner.name] += 1
            if job.status is Status.WAITING:
                priorities[job] = not job.for_class, counts[job.owner.name]
        return sorted(priorities, key=priorities.__getitem__)

    def _serve(self) -> None:
        """The worker thread's loop. It ends when there is nothing left to do."""
        threadpool_limits(1, "blas")  # these matrices are too small to share out, and idle BLAS threads spin
        next_roll_call = 0.0
        while True:
            if time.monotonic() >= next_roll_call:
                self._call_roll()
                next_roll_call = time.monotonic() + ROLL_CALL
            with self._changed:
                job = self._choose()
                if job is None:
                    self._serving = False
                    return
                if (idle := job._due - time.monotonic()) > 0:
                    self._changed.wait(min(idle, ROLL_CALL))
                    continue
            others = _work_of_others()
            try:
                self._advance(job)
            except InputError as error:
                self._end(job, Status.FAILED, str(error))
            except Exception:  # One broken run must not end the only worker thread.
                logging.getLogger(__name__).exception("A training run failed.")
                self._end(job, Status.FAILED, "The run failed on the server, whose log has the details.")
            _give_way(others)

    def _call_roll(self) -> None:
        now = time.monotonic()
        for job in self._jobs[:]:
            if job.present():
                job._seen = now
            elif now - job._seen >= self._grace:
                job._stop = job.abandoned = True

    def _choose(self) -> TrainingJob | None:
        """Clear out what was stopped, let in what fits, and pick the run that has been due the longest."""
        for job in [job for job in self._jobs if job._stop]:
            self._end(job, Status.STOPPED)
        running = [job for job in self._jobs if job.status is Status.RUNNING]
        paced = [job for job in running if job.listener]
        unpaced = [job for job in running if not job.listener]
        for job in self._waiting():
            if _may_sleep(job, paced) if job.listener else _has_a_lane(job, unpaced):
                job.status, job._due = Status.RUNNING, time.monotonic()
                running.append(job)
                (paced if job.listener else unpaced).append(job)
        return min(running, key=lambda job: job._due, default=None)

    def _advance(self, job: TrainingJob) -> None:
        """Give one run a turn, which lasts until it has to sleep or its time is up."""
        if job.start:
            job._live, job.start = job.start(), None
            job._steps = job._live[0].steps()
        assert job._live
        assert job._steps
        if job.listener and job._asleep_at:
            job.listener.leave(job._asleep_at)
            job._asleep_at = None
        if job._live[0].run.seconds > MOST_SECONDS:
            raise InputError(f"The run used up its {MOST_SECONDS} s of work. Choose fewer epochs or texts.")
        until = time.monotonic() + TURN
        for hook in job._steps:
            sleep_ms = job.listener.reach(hook) if job.listener and hook else 0.0
            job._due = time.monotonic() + sleep_ms / 1000
            if sleep_ms:
                job._asleep_at = hook
                return
            if job.listener and hook:
                job.listener.leave(hook)
            if job._due > until and hook != "forward":  # where a run holds the most memory
                return
        self._end(job, Status.DONE)

    def _end(self, job: TrainingJob, status: Status, error: str = "") -> None:
        """Keep the little that a page shows, and let go of the texts and the optimizer's state."""
        with self._changed:
            if job.listener and job._asleep_at:
                job.listener.leave(job._asleep_at)
            if job._live:
                job.result = self._keep(*job._live)
            job.start = job._live = job._steps = None
            job.status, job.error = status, error
            self._jobs.remove(job)
            job.ended.set()
            if status is Status.DONE and job.key is not None and job.result:
                self._results[job.key] = job.result
                self._results.move_to_end(job.key)
                if len(self._results) > RESULTS_KEPT:
                    self._results.popitem(last=False)
                self._jobs = [other for other in self._jobs if other.key != job.key or not self._reuse(other)]

    def _keep(self, training: Training, test_corpus: Corpus) -> Result:
        """A result whose weights count against `MODEL_BYTES` for as long as anyone holds it."""
        classifier = training.run.classifier
        if classifier.frozen:
            classifier = replace(classifier, frozen=None, vocabulary={})
        size = training.flat.nbytes + 120 * len(classifier.vocabulary)  # a word's string and its dict entry
        result = Result(review(training, test_corpus), classifier, size)
        held = [kept for ref in self._models if (kept := ref())] + [result]
        total = sum(kept.bytes for kept in held)
        while total > MODEL_BYTES:
            oldest = held.pop(0)
            oldest.classifier, total = None, total - oldest.bytes
        self._models = [weakref.ref(kept) for kept in held]
        return result

    def _reuse(self, job: TrainingJob) -> bool:
        known = self._results.get(job.key)
        if known is None or known.classifier is None:
            return False
        job.start, job.result, job.reused, job.status = None, known, True, Status.DONE
        job.ended.set()
        return True


def _has_a_lane(job: TrainingJob, unpaced: list[TrainingJob]) -> bool:
    """Whether an unpaced job may start. If an identical run is under way, it waits for that result."""
    if len(unpaced) >= LANES and not _may_use_the_spare_lane(job, unpaced):
        return False
    return job.key is None or all(other.key != job.key for other in unpaced)


def _may_sleep(job: TrainingJob, paced: list[TrainingJob]) -> bool:
    """A browser's second paced run waits, if it would give that browser more than a quarter of the memory."""
    if not paced or _may_use_the_spare_lane(job, paced):
        return True
    if job.bytes + sum(other.bytes for other in paced) > PACED_BYTES:
        return False
    own = [other.bytes for other in paced if other.owner.name == job.owner.name]
    return not own or job.bytes + sum(own) <= PACED_BYTES / 4


def _may_use_the_spare_lane(job: TrainingJob, running: list[TrainingJob]) -> bool:
    """One more run may start if it is for a class, so that students can't keep their teacher waiting."""
    return job.for_class and not any(other.for_class for other in running)


def _work_of_others() -> float:
    """The seconds of CPU time that this process's other threads have used."""
    return time.process_time() - time.thread_time()


def _give_way(others: float) -> None:
    """If other threads have worked since `others` was read, sleep until they are done.

    A page's rerun then has the interpreter to itself, and takes no longer than with nobody training.
    """
    for span in (TURN, *[NAP] * (MOST_NAPS - 1)):
        before, others = others, _work_of_others()
        if others - before < span / 10:
            return
        time.sleep(NAP)


QUEUE = TrainingQueue()
