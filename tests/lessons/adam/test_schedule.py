import numpy as np
import pytest

from tests.lessons.adam.by_hand import UNEVEN, adam, close, draw, xy
from tests.scenes import number, table_of, trace, traces


@pytest.mark.parametrize("first", [0, 1])
def test_the_chart_and_the_table_give_the_rate_of_each_step(first):
    scene = draw("schedule", schedule="factor", factor=0.8, first_index=first, second_rate=3, **UNEVEN)
    rates = 0.2 * 0.8 ** (first + np.arange(12))
    run = adam(**UNEVEN | {"lr": lambda t: rates[t - 1] * np.array([1, 3])})
    close(xy(trace(scene, "Rate", "learning rate")), np.c_[1:13, rates])
    close(trace(scene, "Rate", "rate of w₂")["y"], 3 * rates)
    close(traces(scene, "Rate")[0]["y"], [0.2] * 12)
    close(xy(traces(scene, "Rate", 4)[-1]), [[4, rates[3]]])
    close(xy(traces(scene, "Path")[1]), run.w)
    header, *rows = table_of(scene, "First steps")
    assert header[1:] == [f"Step {step}" for step in range(1, 6)]
    printed = {name: [number(cell) for cell in cells] for name, *cells in rows}
    close(printed["Position in the schedule"], first + np.arange(5))
    close(printed["Learning rate"], rates[:5], rtol=0.005)
    close(printed["Distance moved"], np.linalg.norm(run.step[:5], axis=1), rtol=0.005)
    assert scene.summary.startswith(
        f"The learning rate starts at {rates[0]:.3g} and ends at {rates[-1]:.3g}."
    )


def test_the_sentence_names_a_peak_or_a_steady_rate():
    assert "starts at 0.1, peaks at 0.4 and" in draw("schedule", schedule="cyclical").summary
    assert draw("schedule").summary.startswith("The learning rate stays at 0.1.")


def test_every_step_of_a_constant_warm_up_from_0_is_wasted():
    scene = draw("schedule", warm_up=20, warm_up_mode="constant")
    assert "stays at 0.1 from step 21. The first 20 steps are wasted." in scene.summary
    close(trace(scene, "Rate", "wasted")["x"], range(1, 21))


def test_a_warm_up_puts_off_the_step_at_which_the_rate_levels_off():
    # 20 steps of warm-up and 120 of the schedule come first.
    assert (
        "stays at 0.001 from step 141" in draw("schedule", schedule="linear", warm_up=20, steps=200).summary
    )


@pytest.mark.parametrize("preset", ["pytorch", "keras", "djl"])
@pytest.mark.parametrize("warm_up", [0, 1, 5])
def test_the_drops_and_the_root_count_the_steps_under_every_preset(preset, warm_up):
    def after_the_warm_up(**query):
        scene = draw("schedule", preset=preset, warm_up=warm_up, lr=1, steps=30, **query)
        # Counting from 1, DJL's warm-up is one step shorter.
        return scene.table()["lr"][max(warm_up - (preset == "djl"), 0) :][:20]

    close(
        after_the_warm_up(schedule="multi_factor", drop=0.5, drop_every=5),
        np.repeat([1, 0.5, 0.25, 0.125], 5),
    )
    close(after_the_warm_up(schedule="inverse_sqrt"), 1 / np.sqrt(np.arange(1, 21)))
