import numpy as np

from looplab.lessons.kit.stage.palette import tint
from tests.lessons.adam.by_hand import UNEVEN, adam, close, draw, xy
from tests.scenes import panel, table_of, trace, traces


def test_each_kind_of_clipping_has_its_own_arrow_row_and_path():
    scene = draw("clipping", sample_x=1.5, sample_y=-3.6, clip_at=2.6, **UNEVEN)
    # The sample is 3.9 long. Its angle is 67.4°, and that of (1.5, −2.6) is 60.0°.
    tips = {"Unclipped": [1.5, -3.6], "By element": [1.5, -2.6], "By norm": [1, -2.4]}
    for name, tip in tips.items():
        close(xy(trace(scene, "One gradient", name)), [[0, 0], tip])
    square, circle, *_ = map(xy, traces(scene, "One gradient"))
    close(np.abs(square), np.full((5, 2), 2.6))
    close(np.hypot(*circle.T), [2.6] * len(circle))
    for outline, name in zip(traces(scene, "One gradient"), ("By element", "By norm"), strict=False):
        assert outline["line"]["color"] == tint(trace(scene, "One gradient", name)["line"]["color"], 0.6)
    clips = (lambda g: g, lambda g: g.clip(-2.6, 2.6), lambda g: g * min(1, 2.6 / np.hypot(*g)))
    runs = [adam(**UNEVEN, slope=lambda w, t, clip=clip: clip(w * [1, 60])) for clip in clips]
    close([xy(each) for each in traces(scene, "Path")[5:0:-2]], [run.w for run in runs])
    rows = table_of(scene, "Results")[1:]
    assert [row[:3] for row in rows] == [
        ["● Unclipped", "(1.5, −3.6)", "0°"],
        ["■ By element", "(1.5, −2.6)", "7°"],
        ["◆ By norm", "(1, −2.4)", "0°"],
    ]
    assert [row[3] for row in rows] == [f"ended at a loss of {run.loss[-1]:.2g}" for run in runs]
    assert "gives (1.5, −2.6), which rotates it by 7°. Clipping by norm gives (1, −2.4)" in scene.summary
    assert list(panel(scene, "Results").on_click("By norm: use").values()) == ["norm"]
