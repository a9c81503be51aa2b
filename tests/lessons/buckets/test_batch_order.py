import numpy as np
import pytest

from tests.lessons.buckets.by_hand import draw
from tests.scenes import text_of, trace, traces


@pytest.mark.parametrize(
    ("order", "epoch"),
    [("short_first", [0] * 4 + [1] * 4), ("long_first", [1] * 4 + [0] * 4), ("mixed", [0.5] * 8)],
)
def test_the_weight_follows_the_labels(order, epoch):
    scene, labels, w = draw("order", order=order, lr=0.3), epoch * 20, [0]
    for label in labels:
        w.append(0.7 * w[-1] + 0.3 * label)
    path = trace(scene, 0, "w", frame=160)
    assert path["y"] == pytest.approx(w)
    assert path["x"] == pytest.approx(np.arange(161) / 8)
    assert traces(scene, 0, frame=6)[-1]["y"] == pytest.approx([w[6]])
    assert trace(scene, 0, "best w")["y"] == [0.5, 0.5]
    for label in set(labels):
        dots = trace(scene, 0, {0: "short texts", 1: "long texts", 0.5: "half short, half long"}[label])
        assert list(dots["x"]) == [k / 8 for k, each in enumerate(labels, 1) if each == label]
        assert set(dots["y"]) == {label}
    assert scene.summary == f"After 20 epochs w is {w[-1]:.2f}. The best value is 0.5."
    assert text_of(scene, frame=5).startswith("w ← w + rate × (label − w) = ")
    assert f" + 0.3 × ({labels[4]:g} − " in text_of(scene, frame=5)
