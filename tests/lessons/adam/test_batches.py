"""The regression's batches and their picture, against least squares written out row by row."""

import re

import numpy as np
import pytest

from looplab.lessons.adam.controls.optimizer import LR
from looplab.lessons.adam.controls.surface import BATCH_SIZE
from looplab.lessons.kit.declare.scene import at
from tests.lessons.adam.by_hand import adam, close, draw, link, regression_data
from tests.scenes import number, panel, text_of


def marked(scene, frame):
    """The x and y of each mark of this frame's batch, in pixels from the chart's middle."""
    drawn = panel(scene, "The data")
    rare = re.findall(r"data-frames='(.*?)' style='--x:(\d+);--y:(\d+)", drawn.html)
    found = [(int(x), int(y)) for frames, x, y in rare if str(frame) in frames.split()]
    for k in re.findall(r"--x:x(\d+)", drawn.html):
        x, y = (at(drawn.values[axis + k]).on(frame, 13) for axis in "xy")
        found += [(x, y)] if x else []
    return (np.array(found) - [140, 116]) * [1.5, 1]


@pytest.mark.parametrize(("size", "scatter"), [(1, 0.05), (8, 0.05), (32, 1), (200, 1)])
def test_the_picture_shows_the_batch_that_each_step_uses(size, scatter):
    features, targets = regression_data(scatter)
    rows = np.random.default_rng(3).integers(200, size=(13, size)) if size < 200 else [np.arange(200)] * 13

    def gradient(w, batch):
        return np.mean([(features[row] @ w - targets[row]) * features[row] for row in batch], axis=0)

    run = adam(steps=12, slope=lambda w, t: gradient(w, rows[t - 1]), start=(-2.5, -2))
    scene = draw("path", surface="regression", batch_size=size, scatter=scatter, seed=3, steps=12)
    close(np.c_[scene.columns()["w1"], scene.columns()["w2"]], run.w)
    for frame in (0, 5, 12):
        per_y = float(re.search(r"--per-y:([\d.]+)", panel(scene, "The data").html)[1])
        due = np.c_[72 * features[rows[frame], 0], -per_y * targets[rows[frame]]]
        gaps = np.abs(marked(scene, frame)[:, None] - due).max(axis=2)
        assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) <= 0.76
        pattern = r"y = (\S+) · x.* add (\S+).*this batch: (\S+) all 200 rows: (\S+)"
        printed = [*map(number, re.search(pattern, text_of(scene, "The data", frame)).groups())]
        w = run.w[frame]
        close(printed[:2], w, atol=0.0051)
        close(printed[2:], [gradient(w, rows[frame])[0], gradient(w, range(200))[0]], rtol=0.05)


@pytest.mark.parametrize("steps", [120, 300])
def test_a_run_that_diverges_keeps_its_true_numbers(steps):
    scene = draw("path", surface="regression", optimizer="sgd", lr=5, steps=steps)
    w1 = scene.columns()["w1"][110]
    assert abs(w1) > 1e40
    close(number(re.search(r"y = (\S+) · x", text_of(scene, "The data", 110))[1]), w1, rtol=0.01)
    assert np.abs(panel(scene, "The data").values["w1"]).max() < 1e30  # CSS computes in float32


def test_only_the_regression_has_batches():
    assert BATCH_SIZE.applies(link(surface="regression"))
    for other in link(), link(surface="regression", loss="x^2"):
        assert not BATCH_SIZE.applies(other)
        assert "The data" not in [each.title for each in draw("path", other).panels]


def test_the_batch_size_leaves_the_starting_rate_as_it_is():
    rates = {link(surface="regression", optimizer="sgd", batch_size=size)[LR] for size in (1, 8, 200)}
    assert len(rates) == 1
