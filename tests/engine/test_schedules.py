import json
from pathlib import Path

import numpy as np
import pytest

from looplab.engine import InputError, schedules

CASES = json.loads((Path(__file__).parents[1] / "reference/schedules.json").read_text())


def build(case):
    args = {name: build(value) if name == "main" else value for name, value in case["args"].items()}
    return getattr(schedules, case["schedule"])(**args)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["schedule"])
def test_follows_djl_for_one_update_or_many(case):
    schedule, updates = build(case), range(len(case["values"]))
    np.testing.assert_allclose(schedule(np.array(updates)), case["values"], atol=case["tolerance"], rtol=0)
    one_by_one = [schedule(t) for t in updates]
    assert all(isinstance(rate, float) for rate in one_by_one)
    np.testing.assert_allclose(one_by_one, case["values"], atol=case["tolerance"], rtol=0)


def test_rates_broadcast_against_updates():
    schedule = schedules.warm_up(schedules.cosine([1, 2], 0, 2), steps=2)
    np.testing.assert_allclose(
        schedule([[0], [1], [2], [3], [9]]), [[0, 0], [0.5, 1], [1, 2], [0.5, 1], [0, 0]]
    )


def test_a_warm_up_of_no_steps_is_the_main_schedule():
    schedule = schedules.warm_up(schedules.linear(1, 1), steps=0)
    assert schedule(np.arange(3, dtype=np.uint8)).tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("base", lambda: schedules.fixed(-1)),
        ("t", lambda: schedules.fixed(1)(-1)),
        ("t", lambda: schedules.fixed(1)(1.5)),
        ("t", lambda: schedules.fixed(1)([[1], [1, 2]])),
        ("factor", lambda: schedules.factor(1, np.nan)),
        ("steps", lambda: schedules.multi_factor(1, 0.5, [5, 3])),
        ("steps", lambda: schedules.multi_factor(1, 0.5, 5)),
        ("slope", lambda: schedules.linear(1, "down")),
        ("max_updates", lambda: schedules.cosine(1, 0, 0)),
        ("power", lambda: schedules.polynomial(1, 0, 5, -1)),
        ("peak", lambda: schedules.cyclical(1, 0.5, 5)),
        ("steps_up", lambda: schedules.cyclical(1, 2, 0)),
        ("mode", lambda: schedules.cyclical(1, 2, 5, mode="sine")),
        ("main", lambda: schedules.warm_up(0.1, 5)),
    ],
)
def test_a_bad_argument_is_named(name, call):
    with pytest.raises(InputError, match=f"^{name} "):
        call()
