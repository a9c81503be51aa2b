import numpy as np
import pytest

from tests.lessons.adam.by_hand import UNEVEN, adam, close, draw, xy
from tests.scenes import number, panel, text_of, traces


@pytest.mark.parametrize("frame", [0, 9, 30])
def test_a_frame_shows_the_path_and_the_final_loss_of_its_value(frame):
    scene = draw("drag", drag="beta2", **UNEVEN)
    run = adam(**UNEVEN | {"beta2": float(scene.scrubber.values[frame])})
    _, current, trail, end, _ = traces(scene, "Path", frame)
    close(xy(current), adam(**UNEVEN).w)
    close(xy(trail), run.w)
    close(xy(end), run.w[-1:])
    curve, marker = traces(scene, "Final loss", frame)
    close(xy(curve)[frame], [frame / 33, run.loss[-1]])
    close(xy(marker), [[frame / 33, run.loss[-1]]])
    assert text_of(scene, frame=frame).endswith(f"Final loss: {run.loss[-1]:.3g}.")
    assert scene.summary.startswith("With β₂ = 0.95, Adam")


def test_a_long_run_keeps_its_first_steps_and_its_last():
    scene = draw("drag", steps=300, lr=0.01)
    trail = xy(traces(scene, "Path")[2])
    close(trail[[0, 1, 2, -1]], adam(lr=0.01, steps=300).w[[0, 1, 2, -1]])


def test_the_ticks_stand_at_their_values():
    axis = panel(draw("drag", drag="lr", steps=3), "Final loss").layout["xaxis"]
    close([number(text) for text in axis["ticktext"]], 10 ** (4 * np.array(axis["tickvals"]) - 3))
