"""Over random settings, each view's sentence says what its figure draws."""

import re

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from looplab.lessons.activations import controls as c
from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.activations.views.catalogue import NAMES
from tests.lessons.activations.drawing import evaluate
from tests.scenes import number, table_of, text_of, trace, traces
from tests.strategies import settings_of, values

NUMBER = r"(−?(?:∞|[\d,]*\d(?:\.\d+)?(?:e−?\d+)?%?))"


def over_random_settings(*always):
    """The controls named are always set, and the others sometimes."""
    changes = st.fixed_dictionaries({control: values(control) for control in always})
    settings = st.builds(lambda some, more: some.but(more), settings_of(LESSON.controls), changes)
    return lambda test: hypothesis.settings(max_examples=25)(hypothesis.given(settings=settings)(test))


def said(pattern, text):
    """The number that stands at the # in a pattern, or None if the text has no such words."""
    found = re.search(pattern.replace("#", NUMBER), text)
    return found and number(found[1])


def rounded(value, digits):
    return pytest.approx(value, rel=0.51 * 10 ** (1 - digits), abs=1e-37)


def check_gradient(words, line):
    sizes = np.nan_to_num(line["customdata"], nan=np.inf, posinf=np.inf)  # from the last step backwards
    assert ("explodes" in words, "vanishes" in words) == (sizes.max() > 100, sizes.min() < 0.01)
    assert ("overflows" in words) == np.isinf(sizes).any()
    for pattern, size in {"explodes to #": sizes.max(), "vanishes to #": sizes.min()}.items():
        assert said(pattern, words) in (None, rounded(size, 2))
    if held := said("holds for #", words):
        assert [0.01 <= size <= 100 for size in sizes[: int(held) + 2]] == [True] * int(held + 1) + [False]
    if not words.endswith("overflows"):
        assert said("#$", words) == rounded(sizes[-1], 2)


@over_random_settings(c.PROBE)
def test_curves(settings):
    scene = LESSON.view("curves").draw(settings.but({c.LAYOUT: "chosen", c.SECOND_CHART: "slope"}))
    lines = [line for line in traces(scene, "Slope") if "name" in line]
    x = said("At x = #", scene.summary)
    assert x == pytest.approx(settings[c.PROBE], abs=1e-5)
    marks = next(each["y"] for each in traces(scene, "Slope") if each["mode"] == "markers")
    dots = dict(zip((line["name"] for line in lines), marks, strict=True))
    for line in lines:
        slope = dots[line["name"]]
        if len(lines) <= 4:
            found = re.search(rf"{NUMBER} for {line['name']}( \(\w+\))?", scene.summary)
            assert number(found[1]) == rounded(slope, 3)
            named = bool(found[2])
        else:
            named = line["name"] in re.split(r", | and | (?:is|are) \w+[;.] ?", scene.summary)
        assert named == (abs(slope) < 0.05) or abs(slope) == pytest.approx(0.05)


@over_random_settings(c.PROBE, c.FUNCTION)
def test_a_tangent_touches_its_curve_and_has_its_slope(settings):
    changes = {c.LAYOUT: "chosen", c.SECOND_CHART: "slope", c.SHOW: (settings[c.FUNCTION],)}
    scene = LESSON.view("curves").draw(settings.but(changes))
    (tangent,) = (each for each in traces(scene, "Output") if each.get("meta") == "tangent")
    f, x = c.any_function(settings, settings[c.FUNCTION]), settings[c.PROBE]
    assert [np.mean(tangent["x"]), np.mean(tangent["y"])] == pytest.approx([x, f(float(x))], abs=1e-9)
    rise = np.diff(tangent["y"])[0] / np.diff(tangent["x"])[0]
    assert said("slope is #", scene.summary) == pytest.approx(rise, rel=0.0051, abs=1e-9)


@over_random_settings(c.FUNCTION, c.MEAN, c.SPREAD)
def test_saturation(settings):
    scene = LESSON.view("spread").draw(settings)
    hatched = traces(scene, "Inputs to outputs")[3]["y"].sum()
    assert said("^#", scene.summary) == pytest.approx(hatched, abs=0.02)
    x = np.random.default_rng(0).normal(settings[c.MEAN], settings[c.SPREAD], 20_000)
    f = c.any_function(settings, settings[c.FUNCTION])
    slopes = abs(f(x + 1e-9) - f(x)) / 1e-9
    assert said("multiplied by #", scene.summary) == pytest.approx(slopes.mean(), rel=0.08, abs=0.01)


@pytest.mark.parametrize("view", ["cell", "time"])
@over_random_settings(c.WEIGHTS, c.STEPS, *c.ROLES)
def test_the_cell(view, settings):
    scene = LESSON.view(view).draw(settings)
    summary, wires = scene.summary, drawn_wires(scene)
    memory, forget = wires["c"], wires["f"]
    if "overflows" in summary:
        assert said("At step #", summary) == len(memory) + 1
        cause, size, step = re.search(r"size of (\w) is (\S+) at step (\d+)", summary).groups()
        assert number(size) >= 1
        if c.setup_of(settings).weights.units == 1:  # otherwise the cause may lie in another unit
            sizes = abs(wires[cause])
            assert (number(size), int(step)) == (rounded(sizes.max(), 3), sizes.argmax() + 1)
    elif "padding" in summary:
        end = -1 - int(said("# padding", summary))
        in_full = re.sub(r"is about (\S+) before and after", r"from \1 to \1", summary)
        told = [number(each) for each in re.findall(f"(?:from|to|at) {NUMBER}", in_full)]
        steps = [end] if "skips" in summary else [end, -1]
        assert told == [rounded(wires[name][step], 3) for name in "hc" for step in steps]
        assert "skips" not in summary or memory[end] == memory[-1]
    elif "stays at 0" in summary:
        assert not memory.any()
    else:
        peak = abs(memory).argmax()
        early = (rounded(memory[peak], 3), peak + 1) if peak < len(memory) - 1 else (None, None)
        assert (said("reaches #", summary), said("at step #", summary)) == early
        assert said("ends at #", summary) == rounded(memory[-1], 3)
        if forget.max() > 1:
            assert said("rises to #", summary) == rounded(forget.max(), 3)
        elif forget.min() < 0:
            assert said("falls to #", summary) == rounded(forget.min(), 3)
        else:
            typical = said("keeps #", summary)
            assert min((forget <= typical + 6e-4).mean(), (forget >= typical - 6e-4).mean()) >= 0.5


def drawn_wires(scene):
    """The lines of the chart over time. Heat maps hold only shades, so for them it is the scene's table."""
    lines = [line for line in traces(scene, "Over time") if "hovertemplate" in line]
    wires = {line["hovertemplate"][0]: line.get("customdata", line["y"]) for line in lines} or scene.columns()
    return {name: np.array(values, float) for name, values in wires.items()}


@over_random_settings(c.WEIGHTS, c.STEPS, c.RNN_GAIN, *c.ROLES)
def test_backwards(settings):
    scene = LESSON.view("backwards").draw(settings)
    parts = re.fullmatch(
        r"Going back (\d+) steps?, .*? gradient (.*)\. The plain RNN's (.*)\.", scene.summary
    )
    for name, words in {"LSTM": parts[2], "plain RNN": parts[3]}.items():
        line = trace(scene, "Gradient that arrives", name)
        assert len(line["x"]) == int(parts[1]) + 1
        check_gradient(words, line)


@over_random_settings(c.WEIGHTS, c.MEASURE, *c.ROLES)
def test_all_pairs(settings):
    scene = LESSON.view("grid").draw(settings.but({c.STEPS: min(settings[c.STEPS], 50)}))
    _, *rows = table_of(scene, "All pairs")
    assert said("for # of", scene.summary) == sum(text.endswith("✓") for row in rows for text in row)
    words = scene.summary.partition("in the cell, ")[2].removesuffix(".")
    if scene.warning:
        assert words == "the LSTM overflows"
    elif settings[c.MEASURE] == "gradient":
        check_gradient(words, trace(scene, "The chosen pair", "LSTM"))
    else:
        lines = [line for line in traces(scene, "The chosen pair") if line.get("yaxis") == "y3"][::2]
        largest = max(abs(line.get("customdata", line["y"])).max() for line in lines)
        assert said("reaches #", words) == rounded(largest, 3)


@over_random_settings(*c.PARAMETERS["AFFINE"])
def test_the_table(settings):
    scene = LESSON.view("table").draw(settings)
    header, *rows = table_of(scene, "Functions")
    ranges = {row[0]: [*map(number, row[header.index("Range")].split(" to "))] for row in rows if row[0]}
    assert said("# are bounded", scene.summary) == np.isfinite([*ranges.values()]).all(axis=1).sum()
    named = re.split(", | and ", re.search("only (.*) stay", scene.summary)[1])
    assert set(named) == {name for name in NAMES.values() if 0 <= ranges[name][0] <= ranges[name][1] <= 1}


@over_random_settings(c.FORGET_BIAS, c.C0)
def test_three_gates(settings):
    scene = LESSON.view("sigmoids").draw(settings)
    ends = [line["y"][-1] for line in traces(scene, "The memory")[::2]]
    assert [*map(number, re.findall(f"at {NUMBER}", scene.summary))] == rounded(ends, 3)


@over_random_settings(c.WEIGHTS, c.C0, *c.ROLES)
def test_the_cells_arithmetic_checks_on_a_calculator(settings):
    scene = LESSON.view("cell").draw(settings.but({c.PADS: 0}))
    for frame in range(min(len(scene.scrubber.values), 8)):
        for formula in text_of(scene, frame=frame).partition(" A gate")[0].split("h = "):
            *_, numbers, result = formula.split(" = ")
            assert evaluate(numbers) == rounded(number(result), 3)


@over_random_settings(c.WEIGHTS, c.C0, c.SIGNAL)
def test_the_diagrams_sum_checks_on_a_calculator(settings):
    scene = LESSON.view("cell").draw(settings.but({c.CELL_CLIP: 0}))
    exact = scene.columns()
    for frame in range(min(len(scene.scrubber.values), 8)):
        true = [exact[name][frame] for name in ("kept", "added", "c")]
        if max(map(abs, true)) < 99:
            text = text_of(scene, "The cell", frame)
            kept, added, new = (said(f"{label} #", text) for label in ("kept ≈", "added ≈", "new memory c"))
            assert kept + added == pytest.approx(new, abs=1e-9)
            assert [kept, added, new] == pytest.approx(true, abs=0.0076)


@over_random_settings(c.PROBE)
def test_curves_used_as_gates(settings):
    few = {c.LAYOUT: "chosen", c.SECOND_CHART: "gate", c.SHOW: settings[c.SHOW][:4] or ("TANH",)}
    scene = LESSON.view("curves").draw(settings.but(few))
    *lines, labels = traces(scene, "Memory")
    for line, label in zip(lines, labels["text"], strict=True):
        told = said(f"# with {line['name']}", scene.summary)
        assert told == said("#", label) == rounded(line["y"][-1], 2)
        if re.search(f"(only|as|,|and) {line['name']}(,| and| always).* With x", scene.summary):
            gate = trace(scene, "Gate", line["name"])["y"]
            assert 0 <= gate.min() <= gate.max() <= 1
