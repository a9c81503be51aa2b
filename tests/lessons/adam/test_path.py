import base64
import io

import numpy as np
from PIL import Image

from tests.lessons.adam.by_hand import UNEVEN, adam, arrival, close, draw, ravine_loss, xy
from tests.scenes import panel, traces


def test_the_map_and_the_loss_follow_the_run_up_to_the_frame():
    scene, run = draw("path", **UNEVEN), adam(**UNEVEN)
    minimum, trail, marker, start = traces(scene, "Path", 5)
    close(xy(minimum), [[0, 0]])
    close(xy(start), [[-2.7, 1.2]])
    close(xy(trail), run.w[:6])
    close(xy(marker), run.w[5:6])
    curve, marker = traces(scene, "Loss", 5)
    close(xy(curve), np.c_[0:6, run.loss[:6]])
    close(xy(marker), [[5, run.loss[5]]])
    close(scene.scrubber.values, range(13))
    close(panel(scene, "Loss").layout["shapes"][0]["y0"], 46.845e-4)
    assert (
        scene.summary
        == f"Adam had not arrived after 12 steps: the loss went from 46.8 to {run.loss[-1]:.3g}."
    )


def test_the_sentence_gives_the_step_of_arrival():
    assert f"in {arrival(adam().loss)} steps, and cut the loss from 46.8 to" in draw("path").summary
    assert "ended higher than it began" in draw("path", lr=10, steps=1).summary


def test_the_picture_fills_the_axes():
    layout = panel(draw("path", surface="rosenbrock"), "Path").layout
    close([layout["images"][0][key] for key in ("x", "y", "sizex", "sizey")], [-2, 2.2, 4, 3])
    close([layout["xaxis"]["range"], layout["yaxis"]["range"]], [[-2, 2], [-0.8, 2.2]])
    assert [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["weight w₁", "weight w₂"]


def test_the_picture_is_lowest_along_the_valley():
    source = panel(draw("path", surface="rosenbrock"), "Path").layout["images"][0]["source"]
    bands = np.asarray(Image.open(io.BytesIO(base64.b64decode(source.split(",")[1]))))
    # The minimum, (1, 1), is three quarters of the way across and two fifths of the way down.
    assert bands[192, 480] < 3
    assert bands[-1, 0] > bands[0, 0]


def test_the_3d_path_lies_just_above_its_surface():
    run = adam(**UNEVEN)
    ground, trail, marker = traces(draw("path", look="3d", **UNEVEN), "Path")
    close(ground["z"], ravine_loss(np.stack(np.meshgrid(ground["x"], ground["y"]), -1)) ** 0.3, atol=1e-3)
    close(xy(trail), run.w)
    close(xy(marker), run.w[-1:])
    close(trail["z"], run.loss**0.3 + ground["z"].max() / 40)
