import re

import numpy as np
import pytest

from looplab.engine import InputError
from tests.lessons.adam.by_hand import UNEVEN, adam, arrival, close, draw, xy
from tests.scenes import number, panel, text_of, trace, traces


def test_a_cell_holds_the_loss_of_the_settings_that_a_click_on_it_loads():
    scene = draw("map", **UNEVEN)
    # 42/63 of the way from 0.001 to 10 is 0.46, and 21/63 of the way from 1 to 0.001 is 1 − β₁ = 0.1.
    loaded = {
        control.key: value for control, value in panel(scene, "Settings").on_click(42 / 63, 21 / 63).items()
    }
    assert loaded == {"lr": 0.46, "beta1": 0.9}
    _, cells, _, chosen, *_ = traces(scene, "Settings")
    close(cells["z"][21, 42], np.log10(adam(**UNEVEN | loaded).loss[-1]))
    close(xy(chosen), [[np.log10(0.2 / 0.001) / 4, -np.log10(0.3) / 3]])
    layout = panel(scene, "Settings").layout
    assert [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["learning rate", "β₁"]
    close(xy(traces(scene, "Path")[1]), adam(**UNEVEN).w)
    assert "with learning rate 0.2 and β₁ 0.7" in text_of(scene)


def test_the_hover_gives_a_cells_settings_and_its_loss_below_the_colour_scale():
    hover = traces(draw("map"), "Settings")[-1]
    row, column = np.unravel_index(np.nanargmin(hover["z"]), (64, 64))
    loss = adam(float(hover["x"][column]), float(hover["y"][row])).loss[-1]
    assert loss < 1e-25
    close(hover["z"][row, column], np.log10(loss), rtol=1e-4)


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov"])
def test_the_limit_is_drawn_where_the_runs_begin_to_diverge(optimizer):
    scene = draw("map", optimizer=optimizer)
    limit = trace(scene, "Settings", "limit from the curvature")
    beta = np.array(traces(scene, "Settings")[-1]["y"], float)
    expected = 2 * (1 + beta) / 60 / (1 + 2 * beta if optimizer == "nesterov" else 1)
    close(10 ** (4 * limit["x"] - 3), expected)
    past = np.linspace(0, 1, 64) > limit["x"][:, None] + 0.01
    assert trace(scene, "Settings", "diverged cells")["z"][past].all()


def test_the_axes_follow_the_optimizer_and_adam_has_no_limit():
    assert (
        panel(draw("map", optimizer="rmsprop", steps=3), "Settings").layout["yaxis"]["title"]["text"] == "ρ"
    )
    assert all("limit" not in each.get("name", "") for each in traces(draw("map", steps=3), "Settings"))
    with pytest.raises(InputError, match="SGD has no β₂"):
        draw("map", optimizer="sgd", up="beta2")


def test_the_sentence_counts_the_cells_and_names_the_quickest():
    scene = draw("map", colour="steps")
    beneath, cells, crosses, *_ = traces(scene, "Settings")
    pattern = r"Of 4,096 runs, (\S+) reached the target loss and (\S+) diverged. "
    pattern += r"The quickest, at learning rate (\S+) and β₁ (\S+), took (\d+) step"
    arrived, diverged, lr, beta1, took = map(number, re.match(pattern, scene.summary).groups())
    assert (arrived, diverged) == (np.isfinite(cells["z"]).sum(), beneath["z"].sum())
    assert took == np.nanmin(cells["z"]) == arrival(adam(lr, beta1).loss)
    columns, rows = np.rint(xy(crosses).T * 63).astype(int)
    assert len(rows) > 0
    assert beneath["z"][rows, columns].all()
