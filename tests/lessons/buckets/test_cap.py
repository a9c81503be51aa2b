import numpy as np
import pytest

from tests.lessons.buckets.by_hand import LENGTHS, cells, draw
from tests.scenes import text_of, trace, traces

pytestmark = pytest.mark.usefixtures("eleven_texts")


def test_what_each_cap_loses():
    scene, caps = draw("cap", max_length=9), range(1, 21)
    cut, lost = (trace(scene, "What is lost", name) for name in ("texts truncated", "words removed"))
    assert list(cut["x"]) == list(lost["x"]) == list(caps)
    assert cut["y"] == pytest.approx([(cap < LENGTHS).mean() for cap in caps])
    assert lost["y"] == pytest.approx([np.maximum(LENGTHS - cap, 0).sum() / 73 for cap in caps])
    assert list(traces(scene, "What is lost")[0]["x"]) == [9]
    assert list(lost["x"][lost["marker"]["size"] > 0]) == [9]
    assert "removes 15 of 73 words" in text_of(scene)


def test_each_bar_under_its_name_and_the_summary():
    scene, capped, work = draw("cap", max_length=9, rule="own"), np.minimum(LENGTHS, 9), []
    for name, power in (("T (LSTM, CNN)", 1), ("T² (attention)", 2)):
        bars = trace(scene, "Work in one epoch", name)
        costs = np.array(
            [cells(edges, power, lengths) for edges in ([20], [5, 20]) for lengths in (LENGTHS, capped)]
        )
        assert bars["x"] == ["Random", "Random,<br>truncated", "Buckets", "Buckets,<br>truncated"]
        assert bars["y"] == pytest.approx(costs / costs[0])
        work.append(costs / costs[0])
    assert scene.summary == (
        "A maximum length of 9 removes 21% of the words. Compared with random batches, an LSTM does "
        f"{work[0][2]:.0%} of the work with buckets, and {work[0][3]:.0%} with the maximum too."
    )


def test_the_suggested_cap_spares_19_texts_in_20(use):
    use(["a " * length for length in range(1, 41)])
    assert "A maximum length of 38 would remove" in draw("cap").summary
