import base64
import io

import numpy as np
from PIL import Image

from tests.lessons.adam.by_hand import UNEVEN, adam, arrival, close, draw, ravine_loss, xy
from tests.scenes import panel, text_of, trace, traces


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
    assert scene.summary.startswith("Adam had not reached the target loss")
    assert scene.summary.endswith(f"after 12 steps. The loss went from 46.8 to {run.loss[-1]:.3g}.")


def test_the_sentence_gives_the_step_of_arrival():
    assert f"in {arrival(adam().loss)} steps. The loss went from 46.8 to" in draw("path").summary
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


def test_a_typed_loss_shows_its_gradient_its_curvatures_and_the_limit():
    scene = draw("path", loss="x^2+10y^2", optimizer="sgd", lr=0.02, steps=5)
    close(xy(trace(scene, "Path", "SGD")), np.array([0.96, 0.6]) ** np.arange(6)[:, None])
    assert "∂f/∂x = 2x, ∂f/∂y = 20y" in text_of(scene, "Formula")
    for words in ("2 in the flattest", "20 in the steepest", "number, is 10", "above 2 / 20 = 0.1, and conv"):
        assert words in text_of(scene)
    nesterov = text_of(draw("path", loss="x^2+10y^2", optimizer="nesterov", momentum=0.5))
    assert "2 · (1 + 0.5) / ((1 + 2 · 0.5) · 20) = 0.075" in nesterov


def test_one_variable_is_a_ball_on_a_curve_with_its_local_curvature():
    scene = draw("path", loss="x^4", optimizer="sgd", lr=0.125)
    curve = trace(scene, "Path", "loss")
    close(curve["y"], curve["x"] ** 4)
    close(xy(trace(scene, "Path", "now", 1)), [[0.5, 0.0625]])
    # The second derivative is 12x².
    assert text_of(scene, frame=1).endswith("is 3. The largest learning rate that is stable here is 0.667.")


def test_a_loss_without_a_minimum_has_no_ring_and_no_target():
    scene = draw("path", loss="x^2-y^2")
    assert scene.summary.endswith("This loss can fall without end.")
    assert not len(trace(scene, "Path", "minimum")["x"])
    layout, end = panel(scene, "Loss").layout, trace(scene, "Loss", "Adam")["y"][-1]
    assert "shapes" not in layout
    assert layout["yaxis"]["range"][0] < end < 0
    assert trace(scene, "Path", "now")["y"][0] < panel(scene, "Path").layout["yaxis"]["range"][1]


def test_a_step_outside_the_domain_is_drawn_up_to_and_named():
    scene = draw("path", loss="log(x)", optimizer="sgd", lr=2)
    assert "stopped at step 1: it stepped to x = −1, where the formula has no value" in scene.warning
    close(xy(trace(scene, "Path", "stopped")), [[1, 0]])


def test_the_3d_path_lies_just_above_its_surface():
    run = adam(**UNEVEN)
    ground, trail, marker = traces(draw("path", look="3d", **UNEVEN), "Path")
    close(ground["z"], ravine_loss(np.stack(np.meshgrid(ground["x"], ground["y"]), -1)) ** 0.3, atol=1e-3)
    close(xy(trail), run.w)
    close(xy(marker), run.w[-1:])
    close(trail["z"], run.loss**0.3 + ground["z"].max() / 40)
