import re

import numpy as np

from looplab.lessons.adam.experiments import late_spike
from tests.lessons.adam.by_hand import adam, close, experiment, xy
from tests.scenes import number, panel, table_of, trace, traces


def scripted(slope, steps, start=(0, 0), **settings):
    return adam(slope=lambda w, t: slope(t), steps=steps, start=start, **settings)


def follows(scene, title, name, values):
    """The curve passes through `values`, which has one for each step from the first."""
    curve = trace(scene, title, name)
    assert curve["x"][-1] == len(values)
    close(curve["y"], values[curve["x"] - 1], atol=1e-6)


def printed(bars):
    return [number(re.sub("</?b>", "", text)) for text in bars["text"]]


def test_first_step():
    scene = experiment("first-step", g1=2, g2=30, epsilon=6)
    expected = {"the gradient": [2, 30], "its size, plus ε": [8, 36], "the step": [0.025, 0.1 * 30 / 36]}
    for bars, (name, pair) in zip(traces(scene, 0), expected.items(), strict=True):
        assert bars["x"] == [[name, name], ["w₁", "w₂"]]
        close(printed(bars), pair, rtol=0.005)
        close(bars["y"], np.divide(pair, pair[1]))
    assert scene.summary == "Gradients of 2 and 30 moved their weights by 0.025 and 0.0833."


def test_momentum_smooths():
    scene = experiment("momentum-smooths", beta1=0.95, seed=3)
    noisy = 1 + np.random.default_rng(3).normal(size=1200)
    for beta in (0.9, 0.95):
        run = scripted(lambda t: np.array([noisy[t - 1], 1 if t <= 1000 else -1]), 1200, beta1=beta)
        for weight, (title, steps) in enumerate(
            [("A noisy gradient", np.r_[961:1201]), ("A sudden turn", np.r_[-39:201])]
        ):
            close(xy(trace(scene, title, f"m̂ at β₁ = {beta}")), np.c_[steps, run.m_hat[960:, weight]])
            close(xy(trace(scene, title, "gradient")), np.c_[steps, run.g[960:, weight]])
    # √(0.05 / 1.95) is 0.16, and 0.95¹³ is the last power above a half.
    assert "about 16% of the noise. After the turn, it points the wrong way for 13 steps" in scene.summary
    assert panel(scene, "A sudden turn").layout["shapes"][0]["x1"] == 13.5


def test_long_memory():
    scene = experiment("long-memory", beta2=0.995)
    for beta in (0.99, 0.95, 0.995):
        run = scripted(lambda t: 1000 if t == 1001 else 1, 8000, beta2=beta, lr=1)
        follows(scene, "The step", f"β₂ = {beta}", -run.step[:, 0])
    follows(scene, "What it is divided by", "gradient", run.g[:, 0])
    follows(scene, "What it is divided by", "√v̂, its typical size", run.root[:, 0])
    last_short = np.flatnonzero(-run.step[:, 0] <= 0.5)[-1] + 1
    assert f"took {last_short - 1000:,} steps" in scene.summary


def test_rare_feature():
    scene = experiment("rare-feature", lr=0.2)
    run = scripted(lambda t: np.array([1, t % 100 == 0]), 1000, lr=0.2)
    follows(scene, "Distance moved", "common, Adam", -run.w[1:, 0])
    follows(scene, "Distance moved", "rare, Adam", -run.w[1:, 1])
    follows(scene, "Distance moved", "rare, SGD", 0.2 * run.g[:, 1].cumsum())
    follows(scene, "The rare weight's steps", "Adam", -run.step[:, 1] / 0.2)
    follows(scene, "The rare weight's steps", "SGD", run.g[:, 1])
    assert f"{run.w[-1, 1] / run.w[-1, 0]:.1%} as far as the common one; SGD moved it 1.0%" in scene.summary


def test_no_bias_correction():
    scene, t = experiment("no-bias-correction"), np.arange(1, 201)
    m, root = 1 - 0.9**t, np.sqrt(1 - 0.999**t)
    follows(scene, "The step", "uncorrected", m / root)
    follows(scene, "The step", "the learning rate", np.ones(200))
    follows(scene, "The two averages", "m", m)
    follows(scene, "The two averages", "√v", root)
    close(xy(traces(scene, "The step")[-1]), [[12, (m / root)[11]]])
    assert (
        scene.summary
        == "The first step is 3.16 times the learning rate. The longest is step 12, at 6.57 times."
    )


def test_fp16_nan():
    scene = experiment("fp16-nan")
    assert scene.summary.endswith("w₁ is NaN and w₂ is −∞.")
    sizes = {each["y"][0]: each["x"][0] for each in traces(scene, 0)}
    close([sizes[name] for name in ("g", "m", "v", "ε")], [1e-3, 1e-4, 1e-9, 1e-8], atol=0)
    zero, infinite = panel(scene, 0).layout["shapes"]
    assert (zero["x1"], infinite["x0"]) == (2**-25, 65504)
    assert table_of(scene, "The step") == [
        ["In float16", "w₁", "w₂"],
        ["gradient", "0", "0.001"],
        ["m", "0", "0.0001"],
        ["v", "0", "0 instead of 1e−9"],
        ["√(v / c₂) + ε", "0 instead of 1e−8", "0 instead of 0.001"],
        ["step", "NaN instead of 0", "−∞ instead of −0.001"],
        ["new weight", "NaN instead of 1", "−∞ instead of 0.999"],
    ]


def test_two_epsilons():
    scene = experiment("two-epsilons", epsilon=2e-7)
    epsilons = {"PyTorch": 1e-8, "DJL": 1e-8 / 0.001**0.5, "Keras": 2e-7 / 0.001**0.5}
    for name, epsilon in epsilons.items():
        curve = trace(scene, "For any gradient", name)
        close(curve["y"], curve["x"] / (curve["x"] + epsilon))
        assert f"{name} {1e-9 / (1e-6 + epsilon):.3g}" in scene.summary
    (bars,) = traces(scene, "The first step")
    assert bars["x"] == list(epsilons)
    close(bars["y"], [1e-9 / (1e-6 + epsilon) for epsilon in epsilons.values()])
    close(traces(scene, "For any gradient")[-1]["x"], [1e-6, 1e-6])


def test_l2_is_not_adamw():
    scene = experiment("l2-is-not-adamw", weight_decay=0.1)
    coupled = adam(lr=0.01, steps=100, start=(1, 1), slope=lambda w, t: 0.1 * w).w[1:, 0]
    decoupled = 0.999 ** np.arange(1, 101)
    follows(scene, "The weight", "coupled (L2)", coupled)
    follows(scene, "The weight", "decoupled (AdamW)", decoupled)
    swept = [xy(each) for each in traces(scene, 1)]
    # 0.1 is three fifths of the way from 0.0001 to 10.
    for curve, marker, end in [(*swept[:2], coupled[-1]), (*swept[2:], decoupled[-1])]:
        close([curve[24], *marker], [[0.6, end]] * 2)
    assert f"weight at {coupled[-1]:.3g} and AdamW's decay left it at {decoupled[-1]:.3g}." in scene.summary


def test_wrong_way():
    scene = experiment("wrong-way")
    settings = {"lr": lambda t: 0.5 / t**0.5, "beta1": 0, "beta2": 0.1, "wall": 1}
    for name, amsgrad in [("AMSGrad", True), ("Adam", False)]:
        run = scripted(lambda t: 3 if t % 3 == 1 else -1, 3000, amsgrad=amsgrad, **settings)
        follows(scene, "The weight", name, run.w[1:, 0])
    gradients, counted = traces(scene, "The last cycle")
    assert printed(gradients) == [3, -1, -1, 1]
    scaled = (run.g / run.root)[-3:, 0]
    close(printed(counted), [*scaled, scaled.sum()], atol=0.005)
    assert "Adam is at 1 and AMSGrad at −0.99." in scene.summary


def test_the_labels_follow_the_form_of_adam():
    assert table_of(experiment("fp16-nan", epsilon_mode="hat"), "The step")[4][0] == "√v + ε"
    names = [each["name"] for each in traces(experiment("no-bias-correction", bias_correction=True), 1)]
    assert names == ["m̂, corrected", "√v̂, corrected"]
    # In the "hat" form, ε counts 1 / √(1 − β₂) = 10 times in the first step.
    divisors = traces(experiment("first-step", epsilon_mode="hat", epsilon=1, beta2=0.99), 0)[1]
    assert printed(divisors) == [11, 50]


def test_too_large_a_step():
    scene, t = experiment("too-large-a-step"), np.arange(1, 31)
    x, y = 0.79**t, (-1.1) ** t
    follows(scene, "The two weights", "x", x)
    follows(scene, "The two weights", "y", y)
    close(traces(scene, "The loss")[0]["y"], np.log10(x**2 + 10 * y**2))
    assert (
        "exactly at the limit of 0.1. In 30 steps, the loss went from 11 to 10."
        in experiment("too-large-a-step", lr=0.1).summary
    )


def test_late_spike():
    scene = experiment("late-spike")
    run = adam(0.05, beta2=0.99, steps=600, start=(1, 1), slope=lambda w, t: w * [2, 20])
    close(traces(scene, "The loss")[0]["y"][:600], np.log10(run.w[1:] ** 2 @ [1, 10]), atol=1e-4)
    close(traces(scene, 1)[0]["y"][:600], 0.05 / (run.root[:, 1] + 1e-8))
    assert number(late_spike.EXPERIMENT.numbers["low"]) == float(f"{run.w[400] ** 2 @ [1, 10]:.0e}")
    assert "never rose" in experiment("late-spike", epsilon=0.1).summary
