import re
from dataclasses import replace

import numpy as np
import pytest

from looplab.lessons.kit.text import format_number
from tests.lessons.adam.by_hand import UNEVEN, adam, close, draw, xy
from tests.scenes import number, panel, text_of, trace, traces


def calculate(printed, **names):
    """The value of a printed expression, with each stacked fraction as [top][bottom]."""
    for old, new in {
        "−": "-",
        "·": "*",
        "²": "**2",
        "₁": "1",
        "₂": "2",
        "λ": "decay",
        "][": ")/(",
        "[": "((",
        "]": "))",
    }.items():
        printed = printed.replace(old, new)
    printed = re.sub(r"√([\w.]+)", r"√(\1)", printed).replace("√", "sqrt")
    return eval(re.sub(r"(?<=[\w)]) +(?=[\w(])", "*", printed), {"sqrt": np.sqrt, **names})


def rule_of(scene, frame):
    """Each line's name, and the expressions that it is said to equal."""
    rule = panel(scene, "Rule")
    html = (
        rule.html.replace('<span class="fraction"><span>', "[").replace("<sup>", "**").replace("</sup>", "")
    )
    html = re.sub(r"<span data-show([^>]*)></span>", r"<i data-show\1></i>", html)
    html = html.replace("</span><span>", "][").replace("</span></span>", "]")
    html = re.sub(r"<div>(?!=)", "<div>|", html)
    lines = text_of(replace(scene, rows=[[replace(rule, html=html)]]), "Rule", frame).split("|")[1:]
    return {name: sides for name, *sides in (line.strip().split(" = ") for line in lines)}


@pytest.mark.parametrize("mode", ["paper", "hat"])
@pytest.mark.parametrize("weight", [0, 1])
def test_the_rule_is_true_in_symbols_and_in_numbers(mode, weight):
    run, w = adam(**UNEVEN, hat=mode == "hat"), ("w₁", "w₂")[weight]
    rule = rule_of(draw("inside", epsilon_mode=mode, weight=weight + 1, **UNEVEN), 2)
    g, m, v, step = (term[2, weight] for term in (run.g, run.m, run.v, run.step))
    c1, c2 = 1 - 0.7**3, 1 - 0.95**3
    given = {"β1": 0.7, "β2": 0.95, "ε": 0.3, "lr": 0.2, "t": 3, "c1": c1, "c2": c2, "g": g}
    for name, value, names in [
        ("m", m, {"m": run.m[1, weight]}),
        ("v", v, {"v": run.v[1, weight]}),
        ("step", step, {"m": m, "v": v}),
        (w, run.w[3, weight], {f"w{weight + 1}": run.w[2, weight], "step": step}),
    ]:
        symbols, numbers, result = rule[name]
        close(calculate(symbols, **given, **names), value)
        close([calculate(numbers), number(result)], [value, value], rtol=0.008)
    assert rule["g"] == [f"slope along {w}", format_number(g)]
    close(calculate(rule["c₁, c₂"][0], **given), [c1, c2])
    assert rule["c₁, c₂"][1:] == [f"{c1:.3g} and {c2:.3g}, at t", "3"]


def test_the_rule_shows_each_kind_of_decay_where_it_acts():
    coupled, decoupled = (
        rule_of(draw("inside", weight_decay=2, decay=kind, **UNEVEN), 0) for kind in ("coupled", "decoupled")
    )
    assert coupled["g"] == ["slope along w₂ + λ w₂", "74.4, from a slope of 72"]
    assert decoupled["g"] == ["slope along w₂", "72"]
    symbols, numbers, result = decoupled["w₂"]
    step = -0.2 * 72 / 72.3
    found = [calculate(symbols, w2=1.2, lr=0.2, decay=2, step=step), calculate(numbers), number(result)]
    close(found, [1.2 * 0.6 + step] * 3, rtol=0.002)


def test_amsgrad_divides_by_the_largest_v():
    settings = UNEVEN | {"beta2": 0.5}
    run = adam(**settings, amsgrad=True)
    symbols, numbers, _ = rule_of(draw("inside", amsgrad=True, **settings), 7)["step"]
    assert "largest v" in symbols
    close(calculate(numbers), run.step[7, 1], rtol=0.01)


@pytest.mark.parametrize("weight", [0, 1])
def test_the_charts_draw_the_chosen_weights_terms(weight):
    scene, run = draw("inside", weight=weight + 1, **UNEVEN), adam(**UNEVEN)
    for name, term in [("g", run.g), ("m / c₁", run.m_hat), ("√(v / c₂)", run.root)]:
        close(xy(trace(scene, "g, m, √v", name)), np.c_[1:13, term[:, weight]])
    for name, steps in zip(("step of w₁", "step of w₂"), run.step.T, strict=True):
        close(xy(trace(scene, "Steps", name)), np.c_[1:13, steps])
    assert traces(scene, "Steps")[weight]["line"]["dash"] == "solid"
    close(traces(scene, "Steps", 4)[-1]["x"], [5, 5])
    steepest, longest = (np.abs(term[:, weight]).max() for term in (run.g, run.step))
    assert f"reached {steepest:.3g} and its longest step was {longest:.3g}; ε never" in scene.summary


def test_the_band_covers_the_steps_where_epsilon_is_the_larger():
    settings = UNEVEN | {"epsilon": 2.2}
    scene = draw("inside", weight=1, **settings)
    ruled = np.flatnonzero(adam(**settings).root[:, 0] < 2.2) + 1
    close(trace(scene, "g, m, √v", "ε dominates")["x"], np.repeat([ruled[0] - 0.5, 12.5], 2))
    assert f"ε outweighed √v on {len(ruled)} step" in scene.summary


def test_the_arrows_start_at_the_weights_and_point_downhill():
    run = adam(**UNEVEN)
    arrows = [xy(each) for each in traces(draw("inside", **UNEVEN), "Arrows", 8)[2:5]]
    scales = []
    for (tail, head), vector in zip(arrows, (run.step[8], -run.m_hat[8], -run.g[8]), strict=True):
        close(tail, run.w[8])
        scales.append(np.hypot(*(head - tail)) / np.hypot(*vector))
        close(head - tail, scales[-1] * vector, atol=1e-5)
    close(scales[1], scales[2])


def test_memory_and_corrections_are_powers_of_the_betas():
    scene = draw("inside", charts="memory", **UNEVEN)
    for memory, correction, beta in [
        ("in m, by β₁ = 0.7", "c₁, for m", 0.7),
        ("in v, by β₂ = 0.95", "c₂, for v", 0.95),
    ]:
        close(xy(trace(scene, "Memory", memory)), np.c_[0:12, beta ** np.arange(12)])
        close(xy(trace(scene, "Corrections", correction)), np.c_[1:13, 1 - beta ** np.arange(1, 13)])
    assert scene.summary == "m remembers about the last 3 steps, and v about the last 20 steps."
