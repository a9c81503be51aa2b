import re
from dataclasses import replace

import numpy as np
import pytest

from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER_NAMES
from looplab.lessons.kit.text import format_number
from tests.lessons.adam.by_hand import UNEVEN, adam, close, draw, xy
from tests.scenes import number, panel, table_of, text_of, trace, traces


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
    html = re.sub(r"<p.*?</p>", "", rule.html).replace("<sup>", "**").replace("</sup>", "")
    html = re.sub(r"<span data-show([^>]*)></span>", r"<i data-show\1></i>", html)
    html = re.sub(r'<span class="fraction"><span>(.*?)</span><span>(.*?)</span></span>', r"[\1][\2]", html)
    html = re.sub(r"<div>(?!=)", "<div>|", html)
    lines = text_of(replace(scene, rows=[[replace(rule, html=html)]]), "Rule", frame).split("|")[1:]
    return {name: sides for name, *sides in (line.strip().split(" = ") for line in lines)}


@pytest.mark.parametrize("query", [*({"optimizer": name} for name in OPTIMIZER_NAMES), {"preset": "keras"}])
def test_every_printed_calculation_checks_on_a_calculator(query):
    scene = draw("inside", steps=60, weight_decay=0.01, **query)
    for frame in range(60):
        for name, (_, numbers, *result) in rule_of(scene, frame).items():
            if name not in ("g", "c₁, c₂"):
                found, printed = calculate(numbers.replace(",", "")), number(*result)
                half_a_digit = 0.5 * 10.0 ** (int(f"{found:e}".split("e")[1]) - 3)
                assert abs(found - printed) <= half_a_digit * (1 + 1e-9), (frame, numbers)


@pytest.mark.parametrize(
    ("optimizer", "marked", "step"),
    [
        # On x² + 10y² from y = 1 at rate 0.01, the gradient is 20 and then 20y.
        ("sgd", [], -0.01 * 16),
        ("momentum", ["β m + g", "m"], -0.01 * (0.9 * 20 + 16)),
        ("nesterov", ["(β m + g)"], -0.01 * (0.9 * (0.9 * 20 + 12.4) + 12.4)),
        ("adagrad", ["v + g²", "√v + ε"], -0.01 * 19.8 / (400 + 19.8**2) ** 0.5),
        ("rmsprop", ["ρ", "(1 − ρ)"], -0.01 * 19.36754 / (36 + 0.1 * 19.36754**2) ** 0.5),
    ],
)
def test_each_rule_gives_its_second_step_and_marks_what_it_changes(optimizer, marked, step):
    scene = draw("inside", loss="x^2+10y^2", optimizer=optimizer, lr=0.01)
    first, second = rule_of(scene, 0), rule_of(scene, 1)
    settings = {"β": 0.9, "ρ": 0.9, "ε": 1e-8, "lr": 0.01, "g": number(second["g"][-1])}
    before, after = ({key: number(each[key][-1]) for key in "mv" if key in each} for each in (first, second))
    for key, value in after.items():
        close(calculate(second[key][0], **settings, **before), value, rtol=2e-3)
    close(
        [calculate(second["step"][0], **settings, **after), number(second["step"][-1])], [step] * 2, rtol=1e-3
    )
    marks = re.findall("<mark>(.*?)</mark>", panel(scene, "Rule").html)[1:]
    assert [re.sub("<.*?>", "", mark) for mark in marks] == marked


def test_the_table_gives_two_steps_of_momentum_for_both_weights():
    scene = draw("inside", loss="x^2+10y^2", optimizer="momentum", lr=0.01)
    assert table_of(scene, "Table")[:3] == [
        ["t", "gradient", "m", "step", "new (x, y)", "loss"],
        ["1", "(2, 20)", "(2, 20)", "(−0.02, −0.2)", "(0.98, 0.8)", "7.36"],
        ["2", "(1.96, 16)", "(3.76, 34)", "(−0.0376, −0.34)", "(0.9424, 0.46)", "3.004"],
    ]


def test_only_adams_first_step_is_said_to_cancel_the_gradients_size():
    def says(frame, **query):
        return "cancels" in text_of(draw("inside", steps=3, **query), "Rule", frame)

    assert says(0)
    assert not any([says(1), says(0, bias_correction=False), says(0, optimizer="rmsprop")])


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
    assert rule["g"] == [f"slope along {w}", format_number(g, 4)]
    close(calculate(rule["c₁, c₂"][0], **given), [c1, c2])
    assert rule["c₁, c₂"][1:] == [f"{c1:.4g} and {c2:.4g}, at t", "3"]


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
def test_the_terms_and_the_chart_of_the_steps(weight):
    scene, run = draw("inside", weight=weight + 1, **UNEVEN), adam(**UNEVEN)
    for name, term in [("g", run.g), ("m_hat", run.m_hat), ("root_v_hat", run.root)]:
        close(scene.columns()[f"{name}{weight + 1}"], term[:, weight])
    for name, steps in zip(("step of w₁", "step of w₂"), run.step.T, strict=True):
        close(xy(trace(scene, "Steps", name)), np.c_[1:13, steps])
    assert traces(scene, "Steps")[weight]["line"]["dash"] == "solid"
    close(traces(scene, "Steps", 4)[-1]["x"], [5, 5])
    steepest, longest = (np.abs(term[:, weight]).max() for term in (run.g, run.step))
    assert scene.summary.endswith(f"at most {steepest:.3g}, and its longest step was {longest:.3g}.")


def test_the_band_covers_the_steps_where_epsilon_is_the_larger():
    settings = UNEVEN | {"epsilon": 2.2}
    scene = draw("inside", weight=1, **settings)
    ruled = np.flatnonzero(adam(**settings).root[:, 0] < 2.2) + 1
    close(trace(scene, "Steps", "ε is larger than √v")["x"], np.repeat([ruled[0] - 0.5, 12.5], 2))
    assert f"ε was larger than √v on {len(ruled)} step" in scene.summary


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
        ("in m", "c₁, for m", 0.7),
        ("in v", "c₂, for v", 0.95),
    ]:
        close(xy(trace(scene, "Memory", memory)), np.c_[0:12, beta ** np.arange(12)])
        close(xy(trace(scene, "Corrections", correction)), np.c_[1:13, 1 - beta ** np.arange(1, 13)])
    assert scene.summary == "m remembers about the last 3 steps. v remembers about the last 20 steps."


@pytest.mark.parametrize(
    ("optimizer", "name", "share"),
    [("momentum", "in m", 0.6), ("nesterov", "in m", 0.6), ("rmsprop", "in v", 0.8), ("adagrad", "in v", 1)],
)
def test_each_optimizer_remembers_by_its_own_setting(optimizer, name, share):
    scene = draw("inside", charts="memory", optimizer=optimizer, momentum=0.6, rho=0.8, steps=12)
    close(xy(trace(scene, "Memory", name)), np.c_[0:12, share ** np.arange(12)])
