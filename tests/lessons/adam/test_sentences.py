"""Each tab's sentence against what that tab draws, over random settings."""

import re

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from looplab.lessons.adam.controls.optimizer import PRESET, recipe
from looplab.lessons.adam.lesson import LESSON
from tests.lessons.adam.by_hand import close, draw, link, xy
from tests.scenes import number, panel, table_of, trace, traces

NUMBER = r"(−?[\d,]*\d(?:\.\d+)?(?:e−?\d+)?)"
NAMES = {"sgd": "SGD", "momentum": "Momentum", "nesterov": "Nesterov", "adagrad": "AdaGrad"}
NAMES |= {"rmsprop": "RMSProp", "adam": "Adam"}


def anywhere(optimizers=tuple(NAMES), examples=25, **more):
    grounds = [{"surface": name} for name in ("ravine", "rosenbrock", "saddle", "minima", "regression")]
    grounds += [{"loss": text} for text in ("x^2+10y^2", "(x-1)^2-3", "x^2-y^2")]
    given = {
        "optimizer": st.sampled_from(optimizers),
        "lr": st.sampled_from([0.001, 0.01, 0.04, 0.1, 0.3, 1]),
        "beta1": st.sampled_from([0, 0.5, 0.9]),
        "epsilon": st.sampled_from([1e-8, 0.5]),
        "start_x": st.sampled_from([-2, -0.5, 1.5]),
        "steps": st.sampled_from([3, 25, 120]),
    }
    links = st.builds(dict.__or__, st.sampled_from(grounds), st.fixed_dictionaries(given | more))
    return lambda test: hypothesis.settings(max_examples=examples)(hypothesis.given(query=links)(test))


def said(pattern, text):
    """The numbers that stand where `pattern` has #, or None if the text does not say this."""
    found = re.search(re.escape(pattern).replace(r"\#", NUMBER), text)
    return found and [number(each) for each in found.groups()]


def printed(numbers, truth, digits=3):
    close(numbers, truth, rtol=6 * 10.0**-digits, atol=1e-6)


def reached(scene, curve):
    """The step from which a drawn loss stays under the drawn target line, or None."""
    lines = panel(scene, "Loss").layout.get("shapes")
    if not lines or curve[-1] > lines[0]["y0"]:
        return None
    return next(step for step in range(len(curve)) if max(curve[step:]) <= lines[0]["y0"])


def check_verdict(text, query):
    """A few words about a run, against the loss curve that Path draws for the same link."""
    scene = draw("path", **query)
    curve = trace(scene, "Loss", NAMES[query["optimizer"]])["y"]
    if len(curve) <= query["steps"]:
        assert said("stopped at step #", text) == [len(curve)]
    elif (step := reached(scene, curve)) is not None:
        assert said("reached the target loss in # step", text) == [step]
    elif abs(curve[-1]) < 1e29:
        printed(said("loss of #", text), [curve[-1]], 2)
        assert ("diverged" in text) == (curve[-1] > curve[0])


@anywhere()
def test_path(query):
    scene, name = draw("path", **query), NAMES[query["optimizer"]]
    curve = trace(scene, "Loss", name)["y"]
    if len(curve) <= query["steps"]:
        assert said("stopped at step #", scene.summary) == [len(curve)]
        assert scene.warning
        return
    assert ("higher than it began" in scene.summary) == bool(curve[-1] > curve[0]) <= bool(scene.warning)
    if np.abs(curve).max() < 1e29:
        ends = said("from # to #", scene.summary)
        assert not ends or ends[0] != ends[1]
        printed(
            ends or said("at #", scene.summary.split("The loss ")[1]) * 2, curve[[0, -1]], 3 if ends else 2
        )
    step = reached(scene, curve)
    assert said("in # step", scene.summary) == (None if step is None else [step])
    if "arrived at the minimum" in scene.summary:
        gaps = xy(trace(scene, "Path", "minimum")) - xy(trace(scene, "Path", "now"))
        assert np.abs(gaps[:, 0]).min() < 0.03 * np.ptp(panel(scene, "Path").layout["xaxis"]["range"])


@pytest.mark.parametrize(
    ("lr", "words"),
    [
        (1, "The loss ended where it began, at 1."),
        (1e-6, "The loss began at 1, and fell by only 4e−5."),  # (1 − 2e−6)²⁰
        (1.00001, "The loss began at 1, and rose by only 0.0004."),  # (1 + 2e−5)²⁰
    ],
)
def test_a_loss_that_hardly_changes_is_not_said_to_go_from_a_number_to_itself(lr, words):
    assert draw("path", optimizer="sgd", loss="x^2", lr=lr, steps=10).summary.endswith(words)


@pytest.mark.parametrize("view", [view for view in LESSON.views if view.listed], ids=lambda view: view.key)
@pytest.mark.parametrize("more", [{}, {"look": "3d", "charts": "terms", "against": "frameworks"}])
def test_nothing_calls_a_typed_losss_weights_w1_and_w2(view, more):
    settings = link(loss="(a - 2)^2 + 3b^2", steps=5, **more)
    scene = view.draw(settings)
    controls = [each for group in (view.controls, *view.folds.values()) for each in group]
    labels = [(each.label, getattr(each, "options", "")) for each in controls]
    assert not re.search("w[₁₂]", f"{scene.summary} {scene.caption} {scene.rows} {labels}")
    if view.key == "path":
        assert {"w1", "w2"} <= scene.columns().keys()


def run_table(scene):
    """The first and the last row of the main run's CSV, by column."""
    return {
        name: np.array(cells[:: len(cells) - 1], object)
        for name, cells in scene.downloads[0].columns().items()
    }


@anywhere(["rmsprop", "adam", "momentum"], 40, lr=st.sampled_from([0.03, 0.07, 0.2]), steps=st.just(120))
@hypothesis.example(query={"optimizer": "rmsprop", "lr": 0.07})
def test_a_run_that_left_the_target_is_not_said_to_have_missed_it(query):
    scene = draw("path", **query)
    curve, lines = (
        trace(scene, "Loss", NAMES[query["optimizer"]])["y"],
        panel(scene, "Loss").layout.get("shapes"),
    )
    visits = np.flatnonzero(curve <= lines[0]["y0"]) if lines else []
    if "had not reached" in scene.summary:
        assert not len(visits)
    elif len(visits) and curve[0] >= curve[-1] > lines[0]["y0"] and len(curve) == 121:
        assert said("at step #, but did not stay", scene.summary) == [visits[0]]


@hypothesis.settings(max_examples=60)
@hypothesis.given(
    optimizer=st.sampled_from(list(NAMES)),
    loss=st.sampled_from(["x^2 + 10y^2", "(x - 1.2)^2", "(x - 1.1)^2 + (y - 0.9)^2"]),
    decay=st.sampled_from(["coupled", "decoupled"]),
    weight_decay=st.sampled_from([0.5, 5, 10]),
    lr=st.sampled_from([0.01, 0.3, 0.5]),
)
@hypothesis.example(optimizer="adam", loss="x^2 + 10y^2", decay="decoupled", weight_decay=5, lr=0.5)
@hypothesis.example(optimizer="adam", loss="(x - 1.2)^2", decay="coupled", weight_decay=5, lr=0.01)
def test_what_decay_is_said_to_do_is_what_the_weights_did(**query):
    scene = draw("path", steps=40, **query)
    table, used = run_table(scene), ["w1", "w2"][: 1 + ("y" in query["loss"])]
    first, last = np.linalg.norm(np.array([table[name] for name in used], float), axis=0)
    factor = 1 - query["lr"] * query["weight_decay"]
    if "towards 0" in scene.warning:
        assert last < first
    if query["decay"] == "decoupled" and factor < -1.2 and query["optimizer"] == "adam":
        assert last > first
        assert said("1 − lr · λ = #", scene.warning) == [factor]
    assert "the curvature there allows" not in scene.warning  # with decay, the limit is lower than that


@hypothesis.settings(max_examples=40)
@hypothesis.given(
    optimizer=st.sampled_from(["sgd", "momentum", "nesterov"]),
    schedule=st.sampled_from(["fixed", "cosine", "linear", "inverse_sqrt"]),
    lr=st.sampled_from([0.02, 0.105, 0.2]),
    start_y=st.sampled_from([0, 1]),
)
@hypothesis.example(optimizer="sgd", schedule="cosine", lr=0.105, start_y=1)
@hypothesis.example(optimizer="sgd", schedule="fixed", lr=0.2, start_y=0)
def test_a_run_that_arrives_is_not_said_to_diverge(**query):
    scene = draw("path", loss="x^2 + 10y^2", **query)
    (limit,) = said("= #</b>", scene.caption)
    if "arrived" in scene.summary and query["lr"] > limit:
        assert "diverges" not in scene.caption
    if query["schedule"] != "fixed":
        assert "converges" not in scene.caption


@pytest.mark.parametrize("view", [view.key for view in LESSON.views if view.listed])
@pytest.mark.parametrize("more", [{"epsilon": 0}, {"precision": "float16", "optimizer": "adagrad"}])
def test_a_weight_that_the_loss_lacks_does_not_stop_the_run(view, more):
    scene = draw(view, loss="x^2", steps=8, **more)
    assert "NaN" not in scene.summary + scene.warning + "".join(getattr(p, "html", "") for p in scene.panels)
    assert "stopped" not in scene.summary + scene.warning


def test_the_noise_of_a_weight_that_the_loss_lacks_is_not_clipped_with_the_other():
    # One weight's norm is its size, so the two kinds of clipping are the same.
    norm, element = (run_table(draw("path", loss="y^2", noise=3, clip=kind)) for kind in ("norm", "element"))
    close(norm["w2"], element["w2"].astype(float))


@pytest.mark.parametrize(
    "loss", ["(x + 3y - 2)^2", "max(0, 1 - x)", "relu(2 - x - y)^2", "(x - 2y)^4", "(x*y - 3)^2", "sin(x)"]
)
@pytest.mark.parametrize("start_x", [-3, 60])
def test_no_distance_is_given_to_one_of_many_minima(loss, start_x):
    summary = draw(
        "path", loss=loss, start_x=start_x, start_y=0.5, lr=0.3, beta1=0.7, beta2=0.99, steps=300
    ).summary
    assert "No minimum" not in summary
    assert "from the marked" not in summary
    assert ("Many points" in summary) == bool(
        re.search("(reached|started at) the target loss[ .](in|The)", summary.replace(". ", " "))
    )


def test_the_hinge_loss_reaches_its_target():
    assert re.match(
        r"Adam reached the target loss in \d+ steps. The loss went from 2 to 0. Many",
        draw("path", loss="max(0, 1-x)").summary,
    )


@pytest.mark.parametrize("preset", ["keras", "djl"])
@pytest.mark.parametrize("optimizer", NAMES)
@pytest.mark.parametrize("schedule", ["fixed", "cosine"])
def test_a_preset_is_offered_and_used_only_where_it_is_true(preset, optimizer, schedule):
    query = {"optimizer": optimizer, "schedule": schedule, "lr": 0.01, "steps": 3}
    is_true = optimizer in ("adam", "sgd") or (optimizer in ("momentum", "nesterov") and schedule == "fixed")
    settings = link(preset=preset, **query)
    assert PRESET.applies(settings) == is_true
    assert (recipe(settings) != recipe(link(**query))) == is_true
    assert ("is not used here" in draw("path", settings).warning) != is_true


def test_a_low_loss_far_from_the_minimum_is_no_arrival():
    summary = draw("path", surface="rosenbrock", start_x=-2, start_y=-0.8, lr=0.3).summary
    assert "arrived" not in summary


@anywhere(weight=st.sampled_from("12"))
def test_inside(query):
    scene = draw("inside", charts="terms", **query)
    weight = 1 if query.get("loss") == "(x-1)^2-3" else query["weight"]
    g, steps = (
        scene.columns()[f"g{weight}"],
        next(each["y"] for each in traces(scene, "Steps") if each["line"]["width"] > 2),
    )
    hypothesis.assume(np.abs([g, steps]).max() < 1e29)
    printed(said("at most #, and its longest step was #", scene.summary), np.abs([g, steps]).max(axis=1))
    bands = [each["x"] for each in traces(scene, "Steps") if each["name"] == "ε is larger than √v"]
    shaded = sum((edges[2::4] - edges[::4]).sum() for edges in bands)
    assert said("larger than √v on # step", scene.summary) == ([shaded] if shaded else None)


def by_the_textbook(optimizer, gradients, w, lr, beta, epsilon):
    """The last weight, and the m and v that this optimizer keeps. `beta` stands for β, ρ and β₁."""
    m = v = 0
    for t, g in enumerate(gradients, 1):
        m = beta * m + (1 - beta if optimizer == "adam" else 1) * g
        keep = {"adagrad": 1, "rmsprop": beta}.get(optimizer, 0.999)
        v = keep * v + (1 - keep or 1) * g * g
        if optimizer == "adam":
            w -= lr * m / (1 - beta**t) / ((v / (1 - keep**t)) ** 0.5 + epsilon)
        else:
            w -= lr * {"sgd": g, "momentum": m, "nesterov": beta * m + g}.get(
                optimizer, g / (v**0.5 + epsilon)
            )
    kept = {"m": m} if optimizer in ("momentum", "nesterov", "adam") else {}
    return w, kept | ({"v": v} if optimizer in ("adagrad", "rmsprop", "adam") else {})


@hypothesis.settings(max_examples=60)
@hypothesis.given(
    optimizer=st.sampled_from(list(NAMES)),
    gradients=st.lists(st.integers(-400, 400).map(lambda tenths: tenths / 10), min_size=1, max_size=8),
    start=st.integers(-100, 100),
    lr=st.sampled_from([0.001, 0.1, 2]),
    beta=st.sampled_from([0, 0.5, 0.9]),
    epsilon=st.sampled_from([1e-8, 0.5]),
)
def test_your_gradients(optimizer, gradients, start, lr, beta, epsilon):
    settings = {"optimizer": optimizer, "lr": lr, "epsilon": epsilon, "first_weight": start}
    scene = draw("gradients", gradients=gradients, momentum=beta, rho=beta, beta1=beta, **settings)
    header, *rows = table_of(scene, "Table")
    last = dict(zip(header, map(number, rows[-1]), strict=True))
    w, kept = by_the_textbook(optimizer, gradients, start, lr, beta, epsilon)
    assert said("In # step", scene.summary) == [len(rows)] == [len(gradients)]
    if start == last["new w"]:
        assert said("where it began, at #", scene.summary) == [start]
    else:
        assert said(f"{NAMES[optimizer]} moves the weight from # to #", scene.summary) == [
            start,
            last["new w"],
        ]
    printed(last["new w"], w, 4)
    for name in "mv":
        assert said(f"{name} = #", scene.summary) == ([last[name]] if name in kept else None)
    printed([last[name] for name in kept], list(kept.values()), 4)


@anywhere(examples=15, steps=st.sampled_from([5, 25]))
def test_map(query):
    scene = draw("map", colour="steps", **query)
    took, diverged = trace(scene, "Settings", "cells"), trace(scene, "Settings", "diverged cells")["z"]
    assert said("Of # runs", scene.summary) == [diverged.size]
    assert said("# diverged", scene.summary) == [diverged.sum()]
    if np.isfinite(took["z"]).any():
        assert said("# reached the target", scene.summary) == [np.isfinite(took["z"]).sum()]
        assert said("took # step", scene.summary) == [np.nanmin(took["z"])]


@anywhere(steps=st.just(25))
def test_compare(query):
    scene = draw("compare", **query)
    results = {row[0][2:]: row[-1] for row in table_of(scene, "Results")[1:]}
    check_verdict(results[NAMES[query["optimizer"]]], query)
    claims = [claim.split(" ", 1) for claim in scene.summary.removesuffix(".").split(". ")]
    assert all(results[name] == words for name, words in claims)
    curves = {name: trace(scene, "Loss", name)["y"] for name in results}
    hypothesis.assume(min(curve[-1] for curve in curves.values()) > -1e29)  # drawn values stop at 1e30
    order = {
        name: (len(curve) < 26, reached(scene, curve) or np.inf, curve[-1]) for name, curve in curves.items()
    }
    assert order[claims[0][0]] == min(order.values())


@anywhere(["adam"], rescale_grad=st.sampled_from([1e-6, 1]), weight_decay=st.sampled_from([0, 0.5]))
def test_frameworks(query):
    scene = draw("compare", against="frameworks", **query)
    widest = [trace(scene, "Distance", name)["y"].max() for name in ("Keras", "DJL")]
    printed(said("by up to # in Keras, and by up to # in DJL", scene.summary), widest, 2)


@anywhere(
    schedule=st.sampled_from(["fixed", "linear", "cosine", "multi_factor", "cyclical"]),
    max_updates=st.sampled_from([10, 120]),
    warm_up=st.sampled_from([0, 2, 20]),
    warm_up_mode=st.sampled_from(["linear", "constant"]),
)
def test_schedule(query):
    scene = draw("schedule", **query)
    rates, summary = trace(scene, "Rate", "learning rate")["y"], scene.summary
    check_verdict(summary, query)
    if not rates.any():
        assert "Every step is wasted" in summary
        return
    wasted = np.flatnonzero(rates)[0]
    assert (said("first # steps are wasted", summary) or [int("first step is wasted" in summary)]) == [wasted]
    printed((said("starts at #", summary) or said("stays at #", summary)), rates[:1])
    printed((said("ends at #", summary) or said("stays at #", summary)), rates[-1:])
    if steady := said("from step #", summary):
        assert len(set(rates[int(steady[0]) - 1 :])) == 1 < len(set(rates[int(steady[0]) - 2 :]))


@anywhere(sample_x=st.integers(1, 9), sample_y=st.integers(-9, 9), clip_at=st.sampled_from([0.5, 4, 20]))
def test_clipping(query):
    scene = draw("clipping", **query)
    raw, element, norm = (
        xy(trace(scene, "One gradient", name))[1] for name in ("Unclipped", "By element", "By norm")
    )
    turned = abs(np.angle(complex(*element) / complex(*raw), deg=True))
    printed(said("by element gives (#, #)", scene.summary), element)
    close(said("by #°", scene.summary), [turned], atol=0.51)
    printed(said("by norm gives (#, #)", scene.summary), norm)
    close(np.angle(complex(*norm)), np.angle(complex(*raw)), atol=1e-6)
    check_verdict(table_of(scene, "Results")[2][3], query | {"clip": "element"})
