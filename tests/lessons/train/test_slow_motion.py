from looplab.engine.pacing.listener import Call
from looplab.lessons.train.views.slow_motion import slow_motion
from tests.lessons.train.made_up import plan, report, review
from tests.scenes import panel, trace

MOMENTS = [("iteration", 5, 25), ("forward", 28, 29), ("iteration", 33, 53), ("iteration", 59, 83)]


def test_the_timeline_and_the_summary_part_work_from_sleep():
    calls = [Call(hook=hook, reached=reached, left=left) for hook, reached, left in MOMENTS]
    scene = slow_motion(report(review(), given={"timer_ms": 20}, calls=calls), plan())
    # Two iterations take 83 − 25 = 58 ms, of which 20 + 24 are sleep.
    assert scene.summary.endswith("works for 7 ms and sleeps for 22 ms, so it takes 29 ms.")
    lanes = panel(scene, "Measured timeline").layout["yaxis"]["ticktext"]

    def bars(name):
        drawn = trace(scene, "Measured timeline", name)
        return list(zip([lanes[lane] for lane in drawn["y"]], drawn["base"], drawn["x"], strict=True))

    assert bars("work") == [("forward", 25, 3), ("update", 29, 4), ("update", 53, 6)]
    assert bars("sleep (ms)") == [("update", 33, 20), ("update", 59, 24)]
    assert list(trace(scene, "Accuracy", "held out")["y"]) == [0.6, 0.7, 0.8]
    assert not scene.warning


def test_it_says_when_nothing_slept_and_when_the_sleep_ran_out():
    assert slow_motion(report(review()), plan()).summary.startswith("A timer makes the loop sleep")
    spent = report(review(), given={"timer_ms": 20}, sleep_used_up=True)
    assert "used up its five minutes" in slow_motion(spent, plan()).warning
