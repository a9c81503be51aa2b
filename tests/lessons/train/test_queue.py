import gc
import threading
import time
import weakref

import pytest

from looplab.engine import Corpus, InputError, Vectors
from looplab.engine.pacing.listener import SleepyListener
from looplab.engine.training.design import Design
from looplab.engine.training.loop import Training, train
from looplab.lessons.kit.declare.visitor import Owner
from looplab.lessons.kit.model.held_out import hold_out
from looplab.lessons.server import training
from looplab.lessons.server.training import Status, TrainingJob, TrainingQueue
from looplab.lessons.train.model.tasks import negation

SPLIT = hold_out(negation(60))
FOR_EVER = 10**6


def job(epochs=2, seed=0, vectors=None, size=1, present=lambda: True, **options):
    def start():
        return Training(*SPLIT, Design(hidden=4), vectors, epochs, seed), SPLIT[1]

    return TrainingJob(start, size, present, **options)


def sleeper(**options):
    return job(listener=SleepyListener({"iteration": 60_000}), **options)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def finish(queue, *jobs):
    queue.submit(*jobs)
    assert all(each.ended.wait(30) for each in jobs)
    return jobs


@pytest.fixture
def queue():
    queue, before = TrainingQueue(grace=0), set(threading.enumerate())
    yield queue
    queue.stop(*queue._jobs)
    until(lambda: not {thread for thread in threading.enumerate() if thread.name == "training"} - before)


def test_thirty_runs_at_once_each_equal_a_run_alone(queue):
    for seed, each in enumerate(finish(queue, *(job(seed=seed) for seed in range(30)))):
        assert each.review().batch_loss[1].tolist() == train(*SPLIT, hidden=4, epochs=2, seed=seed).batch_loss
    assert len(queue) == 0


def test_runs_wait_in_order_and_move_up(queue):
    long, waiting = [job(FOR_EVER) for _ in range(training.LANES)], [job(FOR_EVER), job(), job()]
    queue.submit(*long, *waiting)
    until(lambda: all(each.review() and each.review().epochs for each in long))
    assert [queue.queue_position(each) for each in (long[0], *waiting)] == [0, 1, 2, 3]
    queue.stop(long[0])
    until(lambda: waiting[0].status is Status.RUNNING)
    assert queue.queue_position(waiting[2]) == 2
    assert long[0].status is Status.STOPPED
    assert long[0].result.review.epochs > 0


def test_a_full_queue_takes_none_of_a_request(queue, monkeypatch):
    monkeypatch.setattr(training, "MOST_JOBS", 2)
    queue.submit(sleeper())
    with pytest.raises(InputError, match="queue is full"):
        queue.submit(job(), job())
    assert len(queue) == 1


def test_sleeping_runs_hold_nobody_up_and_stop_wakes_them(queue):
    sleepers = [sleeper() for _ in range(30)]
    queue.submit(*sleepers)
    until(lambda: all(each.review() and each.review().progress for each in sleepers))
    assert finish(queue, job())[0].status is Status.DONE
    queue.stop(*sleepers)
    assert all(each.ended.wait(30) for each in sleepers)
    assert {each.review().batch_loss.shape for each in sleepers} == {(2, 1)}


def test_a_paced_run_really_sleeps(queue):
    (paced,) = finish(queue, job(listener=SleepyListener({"epoch_end": 40})))
    sleeps = [call.left - call.reached for call in paced.listener.calls if call.hook == "epoch_end"]
    assert len(sleeps) == 2
    assert min(sleeps) >= 39.9


def test_paced_runs_that_would_not_fit_in_memory_together_take_turns(queue):
    first = sleeper(size=training.PACED_BYTES - 10)
    second, third = (job(size=size, listener=SleepyListener({"epoch_end": 1})) for size in (11, 10))
    queue.submit(first, second)
    finish(queue, third, job(size=training.PACED_BYTES))  # and an unpaced run waits for no sleeper
    assert second.status is Status.WAITING
    queue.stop(first)
    assert second.ended.wait(30)


def test_equal_shared_runs_are_trained_once_and_private_ones_never_shared(queue):
    twins = finish(queue, *(job(key="same") for _ in range(5))) + finish(queue, job(key="same"))
    assert [each.reused for each in twins] == [False, *[True] * 5]
    assert len({each.result for each in twins}) == 1
    assert not any(finish(queue, job())[0].reused for _ in range(2))


def test_a_stopped_run_is_not_reused(queue):
    first, second = job(FOR_EVER, key="same"), job(key="same")
    queue.submit(first, second)
    until(first.review)
    queue.stop(first)
    assert second.ended.wait(30)
    assert (second.reused, second.review().progress) == (False, 1)


def test_a_visitor_who_leaves_frees_everything(queue):
    here, vectors = [True], Vectors(["not"], [[1.0]])
    options = {"present": lambda: here[0], "vectors": vectors}
    jobs = [sleeper(**options), *(job(FOR_EVER, **options) for _ in range(training.LANES + 1))]
    queue.submit(*jobs)
    until(jobs[1].review)
    held = weakref.ref(vectors)
    del vectors, options
    here[0] = False
    until(lambda: len(queue) == 0)
    assert {each.status for each in jobs} == {Status.STOPPED}
    until(lambda: gc.collect() >= 0 and held() is None)  # even while the jobs themselves are still held
    result = weakref.ref(jobs[1].result)
    del jobs
    until(lambda: gc.collect() >= 0 and result() is None)


def test_the_oldest_weights_make_room_and_the_figures_stay(queue, monkeypatch):
    (first,) = finish(queue, job(key="first"))
    monkeypatch.setattr(training, "MODEL_BYTES", first.result.bytes)
    (second,) = finish(queue, job())
    assert (first.result.classifier, first.review().epochs) == (None, 2)
    assert second.result.classifier
    assert not finish(queue, job(key="first"))[0].reused


def test_a_failure_is_reported_and_the_worker_goes_on(queue, monkeypatch):
    one_class = Corpus(["a", "b"], ["x", "x"])
    refused = TrainingJob(lambda: (Training(one_class, one_class, Design()), one_class), 1, lambda: True)
    broken, good = TrainingJob(lambda: 1 / 0, 1, lambda: True), job()
    finish(queue, refused, broken, good)
    assert "two different labels" in refused.error
    assert (broken.status, good.status) == (Status.FAILED, Status.DONE)
    monkeypatch.setattr(training, "MOST_SECONDS", 0.01)
    assert "fewer epochs" in finish(queue, job(FOR_EVER))[0].error


def test_a_known_result_can_be_trained_afresh(queue):
    first, again = (finish(queue, job(key="same", afresh=True))[0] for _ in range(2))
    assert not again.reused
    assert again.result is not first.result


@pytest.mark.parametrize(
    ("readings", "naps"), [([0], 0), ([0.001, 0.011, 0.011], 2), (range(1, 100), training.MOST_NAPS)]
)
def test_training_naps_while_other_threads_work_but_not_for_ever(monkeypatch, readings, naps):
    slept, mine = [], threading.current_thread()
    others, sleep, later = training._work_of_others, time.sleep, iter(readings)
    here = lambda: threading.current_thread() is mine  # noqa: E731
    monkeypatch.setattr(training, "_work_of_others", lambda: next(later) if here() else others())
    monkeypatch.setattr(time, "sleep", lambda seconds: slept.append(seconds) if here() else sleep(seconds))
    training._give_way(0)
    assert slept == [training.NAP] * naps


def test_one_browser_has_one_share_in_all_its_tabs_and_a_host_has_room_in_a_full_queue(queue, monkeypatch):
    monkeypatch.setattr(training, "MOST_JOBS", 17)
    queue.submit(*(sleeper(owner=Owner("greedy")) for _ in range(16)))
    with pytest.raises(InputError, match="One browser may have 16 runs"):
        queue.submit(sleeper(owner=Owner("greedy")))
    queue.submit(sleeper(owner=Owner("other")))
    with pytest.raises(InputError, match="queue is full"):
        queue.submit(job())
    assert finish(queue, job(for_class=True))[0].status is Status.DONE


def test_browsers_take_turns_and_a_host_waits_for_no_student(queue):
    greedy, other = [job(FOR_EVER, owner=Owner("greedy")) for _ in range(5)], job(FOR_EVER)
    queue.submit(*greedy)
    until(lambda: greedy[1].status is Status.RUNNING)
    queue.submit(other)
    assert [queue.queue_position(each) for each in (other, *greedy[2:])] == [1, 2, 3, 4]
    assert finish(queue, job(for_class=True))[0].status is Status.DONE
    assert other.status is Status.WAITING


def test_one_browser_cant_take_all_the_memory_for_paced_runs(queue):
    fifth = training.PACED_BYTES // 5
    greedy, other = [sleeper(size=fifth, owner=Owner("greedy")) for _ in range(5)], sleeper(size=4 * fifth)
    queue.submit(*greedy)
    until(lambda: greedy[0].status is Status.RUNNING)
    queue.submit(other)
    until(lambda: other.status is Status.RUNNING)
    queue.submit(host := sleeper(size=fifth, for_class=True))
    until(lambda: host.status is Status.RUNNING)
    assert {each.status for each in greedy[1:]} == {Status.WAITING}
