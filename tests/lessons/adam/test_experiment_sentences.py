"""Under random settings, each experiment's sentence says what its own figure shows."""

import re

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from tests.lessons.adam.by_hand import experiment
from tests.scenes import number, table_of, trace, traces

approx = pytest.approx
BETAS = st.floats(0, 4).map(lambda digits: round(1 - 10**-digits, 5))


def sizes(low, high):
    return st.floats(low, high).map(lambda power: float(f"{10**power:.2g}"))


def given(examples=25, **controls):
    links = st.fixed_dictionaries(controls)
    return lambda test: hypothesis.settings(max_examples=examples)(hypothesis.given(links)(test))


def numbers(text):
    return [number(each) for each in re.findall(r"(?<![\w.])−?\d(?:,?\d)*(?:\.\d+)?(?:e−?\d+)?", text)]


@given(lr=sizes(-2, 0), momentum=st.sampled_from([0, 0.3, 0.9]))
def test_too_large_a_step(link):
    scene = experiment("too-large-a-step", **link)
    rate, limit, _, first, last = numbers(scene.summary)
    assert (rate, limit, first) == approx((link["lr"], (1 + link["momentum"]) / 10, 11))
    assert np.log10(last) == approx(traces(scene, "The loss")[0]["y"][-1], abs=0.003)
    if "above" in scene.summary:
        assert abs(trace(scene, 0, "y")["y"][-1]) > 1


@given(
    g1=sizes(-9, 4),
    g2=sizes(-9, 4),
    lr=sizes(-4, 1),
    epsilon=sizes(-9, 1),
    epsilon_mode=st.sampled_from(["hat", "paper"]),
)
def test_first_step(link):
    scene = experiment("first-step", **link)
    said, drawn = numbers(scene.summary)[2:], traces(scene, 0)[2]["y"]
    assert np.divide(said, max(said)) == approx(drawn, rel=0.01)
    for (rate, gradient, size, result), step in zip(
        np.reshape(numbers(scene.caption), (2, 4)), said, strict=True
    ):
        assert float(f"{rate * gradient / size:.3g}") == approx(result, rel=1e-9, abs=0)
        assert result == approx(step, rel=0.01, abs=0)


@given(beta1=BETAS.filter(lambda beta: beta != 0.9))
def test_momentum_smooths(link):
    scene = experiment("momentum-smooths", **link)
    _, share, wrong = numbers(scene.summary)
    turning = traces(scene, "A sudden turn")[-1]
    assert wrong == ((turning["x"] > 0) & (turning["y"] > 0)).sum()
    parts = link["beta1"] ** np.arange(1200.0)
    assert share == approx(100 * np.linalg.norm(parts / parts.sum()), abs=0.51)


@given(8, beta2=BETAS, clip=st.sampled_from(["off", "element"]), clip_at=sizes(0, 3))
def test_long_memory(link):
    scene = experiment("long-memory", **link)
    curve = traces(scene, "The step")[0]
    short = curve["x"][curve["y"] <= 0.5]
    if "never fell" in scene.summary:
        assert not len(short)
    elif "did not recover" in scene.summary:
        assert short[-1] == 8000
    else:  # the curve has a point at least every 41 steps
        assert 0 <= 1000 + numbers(scene.summary)[0] - max(short, default=1000) <= 41


@given(lr=sizes(-4, 1), beta1=BETAS, beta2=BETAS)
def test_rare_feature(link):
    scene = experiment("rare-feature", **link)
    common, rare, sgd = (each["y"][-1] for each in traces(scene, "Distance moved"))
    assert numbers(scene.summary) == approx([100 * rare / common, sgd / link["lr"] / 10], abs=0.051, rel=1e-5)


@given(beta1=BETAS, beta2=BETAS, bias_correction=st.booleans(), warm_up=st.integers(0, 300))
def test_no_bias_correction(link):
    scene = experiment("no-bias-correction", **link)
    first, at, longest = numbers(scene.summary)
    drawn = traces(scene, "The step")[0]["y"]
    assert (first, longest, longest) == approx((drawn[0], drawn.max(), drawn[int(at) - 1]), rel=0.006)


@given(g2=sizes(-9, 4), epsilon=sizes(-9, 0), precision=st.sampled_from(["float16", "float32"]))
def test_fp16_nan(link):
    scene = experiment("fp16-nan", **link)
    said = re.search(r"w₁ is (\S+) and w₂ is (\S+)\.$", scene.summary).groups()
    for weight, cell in zip(said, table_of(scene, "The step")[-1][1:], strict=True):
        assert weight == cell.split()[0] or number(weight) == approx(number(cell.split()[0]), rel=0.006)


@given(g1=sizes(-9, 0), epsilon=sizes(-12, 0), beta2=BETAS)
def test_two_epsilons(link):
    scene = experiment("two-epsilons", **link)
    assert numbers(scene.summary) == approx([link["g1"], *traces(scene, 0)[0]["y"]], rel=0.006, abs=0)


@given(weight_decay=sizes(-4, 1), lr=sizes(-4, -1), epsilon=sizes(-9, 0))
def test_l2_is_not_adamw(link):
    scene = experiment("l2-is-not-adamw", **link)
    ends = [each["y"][-1] for each in traces(scene, "The weight")]
    assert numbers(scene.summary)[1:] == approx(ends, rel=0.006, abs=1e-30)


@given(10, epsilon=sizes(-9, 0), amsgrad=st.booleans(), lr=sizes(-3, 0))
def test_late_spike(link):
    scene = experiment("late-spike", **link)
    powers, said = traces(scene, "The loss")[0]["y"], numbers(scene.summary)
    assert ("never fell" in scene.summary) == (np.nanmin(powers) >= -12)
    if "never fell" not in scene.summary:
        first = int((powers < -12).argmax())
        assert said[1] == first + 1
        assert ("jumped" in scene.summary) == (np.nanmax(powers[first:]) >= -6)
    if "jumped" in scene.summary:
        assert np.log10(said[2]) == approx(powers[int(said[3]) - 1], abs=0.003)


@given(10, lr=sizes(-2, 1), beta1=BETAS, beta2=BETAS)
def test_wrong_way(link):
    scene = experiment("wrong-way", **link)
    ends = [each["y"][-1] for each in traces(scene, "The weight")]
    assert numbers(scene.summary)[1:3] == approx(ends, rel=0.051)
    for bars in traces(scene, "The last cycle"):
        assert bars["y"][:3].sum() == approx(bars["y"][3], abs=1e-5)
