import pytest

from tests.lessons.buckets.by_hand import EDGES, draw, padding, short
from tests.scenes import text_of, trace, traces

pytestmark = pytest.mark.usefixtures("eleven_texts")


def test_the_printed_division_and_the_shaded_bucket():
    scene, edges = draw("count"), [8, 12, 16, 20]
    printed = text_of(scene, frame=3)
    assert "19 lengths ÷ 4 buckets, rounded down but at least 1, which gives 4." in printed
    assert (
        f"up to 8, which is 73% of the texts. Padding: {padding(edges):.0%}. Incomplete batches: "
        f"{short(edges)}." in printed
    )
    bars, shade, lines = traces(scene, 1, frame=3)
    assert (list(bars["x"]), list(bars["y"])) == ([2, 3, 4, 5, 8, 9, 13, 20], [2, 2, 2, 1, 1, 1, 1, 1])
    assert list(shade["x"]) == [-1, 8]
    assert sorted(set(lines["x"])) == edges


@pytest.mark.parametrize("rule", EDGES)
def test_the_marker_and_the_summary_follow_the_rule(rule):
    scene, edges = draw("count", rule=rule), EDGES[rule]
    marker = trace(scene, "Padding", "Yours")
    assert [*marker["x"], *marker["y"]] == pytest.approx([len(edges), padding(edges)])
    assert scene.summary.startswith(f"With {len(edges)} buckets, {padding(edges):.0%} of the cells")
    assert f"lengths up to {edges[0]}," in text_of(scene)
