import numpy as np
import pytest

from tests.lessons.buckets.by_hand import (
    LENGTHS,
    cells,
    draw,
)
from tests.scenes import text_of, trace, traces

pytestmark = pytest.mark.usefixtures("eleven_texts")


def test_what_each_cap_loses():
    scene, caps = draw("cap", max_length=9), range(1, 21)
    cut, lost = (trace(scene, "What a cap loses", name) for name in ("texts cut short", "tokens lost"))
    assert list(cut["x"]) == list(lost["x"]) == list(caps)
    assert cut["y"] == pytest.approx([(cap < LENGTHS).mean() for cap in caps])
    assert lost["y"] == pytest.approx([np.maximum(LENGTHS - cap, 0).sum() / 73 for cap in caps])
    assert list(traces(scene, "What a cap loses")[0]["x"]) == [9]
    assert list(lost["x"][lost["marker"]["size"] > 0]) == [9]
    assert "drops 15 of 73 tokens" in text_of(scene)


def test_each_bar_under_its_name_and_the_summary():
    scene, capped, saved = draw("cap", max_length=9, rule="own"), np.minimum(LENGTHS, 9), []
    for name, power in (("T (LSTM, CNN)", 1), ("T² (attention)", 2)):
        bars = trace(scene, "An epoch's cost", name)
        costs = np.array(
            [cells(edges, power, lengths) for edges in ([20], [5, 20]) for lengths in (LENGTHS, capped)]
        )
        assert bars["x"] == ["Random", "Random,<br>capped", "Buckets", "Buckets,<br>capped"]
        assert bars["y"] == pytest.approx(costs / costs[0])
        saved.append(1 - costs[2] / costs[0])
    assert scene.summary == (
        f"Buckets save {saved[0]:.0%} of a cost that grows with T, and {saved[1]:.0%} with T². "
        "A cap of 9 loses 21% of the tokens."
    )


def test_the_suggested_cap_spares_19_texts_in_20(use):
    use(["a " * length for length in range(1, 41)])
    assert "A cap of 38 would lose" in draw("cap").summary
