"""A chart for each of an optimizer's sliders, of the terms that it acts on. The loss runs along its foot.

Only points and their text differ from one value of a slider to the next, so that a drag is quick.
"""

from collections.abc import Sequence

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.slider_terms import SliderTerms
from looplab.lessons.adam.views.charts import QUIET, Spec, axis, drawn, line
from looplab.lessons.adam.views.drawn_run import EPSILON_COLOUR, GRADIENT, MEAN, SIZE
from looplab.lessons.kit.declare.scene import Moving, Plot, upto
from looplab.lessons.kit.stage.palette import tint
from looplab.lessons.kit.text import format_number

TITLES = {"beta1": "β₁", "momentum": "β", "beta2": "β₂", "rho": "ρ", "epsilon": "ε"}
_NO_TERM = np.array([np.nan], np.float32)
_FLOOR = 1e-13  # of ε's chart: below all that its slider offers, except 0


def slider_charts(terms: SliderTerms, names: Sequence[str], loss: Plot) -> list[Plot]:
    """`names` are those of the weights. `loss` is their loss chart, which ends with the main run."""
    draw = {"beta1": _mean, "momentum": _mean, "beta2": _size, "rho": _size, "epsilon": _epsilon}
    return [_over_loss(key, loss, *draw[key](terms, names)) for key in TITLES if terms.recipe.has(key)]


def _over_loss(key: str, loss: Plot, alt: str, traces: list[Spec], y: Spec) -> Plot:
    """The last of `traces` is the one that the slider moves, so it leaves a trail, as the loss does.

    A trace whose x is None gets the steps.
    """
    curve, now = ({**each, "yaxis": "y2", "showlegend": False} for each in loss.data[-2:])
    traces = [each | {"x": each["x"] or curve["x"]} for each in traces]
    return Plot(
        TITLES[key],
        f"{alt} Under it is the loss.",
        [*traces, curve, now],
        {
            "xaxis": loss.layout["xaxis"] | {"anchor": "y2"},
            "yaxis": y | {"domain": [0.44, 1]},
            "yaxis2": _few_ticks(loss.layout["yaxis"]) | {"domain": [0, 0.37]},
            "showlegend": True,
            "legend": {"traceorder": "normal"},
            **{
                kind: [each | {"yref": "y2"} for each in loss.layout.get(kind, ())]
                for kind in ("shapes", "annotations")  # the target
            },
        },
        width=loss.width,
        height=loss.height,
        heading=False,
        for_control=key,
        zoom_key=loss.zoom_key,
        trails=(len(traces) - 1, len(traces)),
    )


def _few_ticks(y: Spec) -> Spec:
    return y | ({"dtick": 2 * y["dtick"]} if "dtick" in y else {"nticks": 4})


def _growing(values: Floats) -> Moving:
    """Frame 0 is the start, which has no terms yet."""
    return upto(np.concatenate([_NO_TERM, values]))


def _ground(name: str, values: Floats) -> Spec:
    """The gradients, shaded, as what the coloured line is made from."""
    return line(name, None, _growing(values), GRADIENT, width=1.2) | {
        "fill": "tozeroy",
        "fillcolor": tint(GRADIENT, 0.18),
    }


def _mean(terms: SliderTerms, names: Sequence[str]) -> tuple[str, list[Spec], Spec]:
    g, m = drawn([terms.g[:, terms.weight], terms.m[:, terms.weight]])
    kind = "mean" if terms.recipe.has("beta1") else "sum"
    traces = [
        _ground(terms.g_name, g),
        line(f"{kind} {terms.m_name}", None, _growing(m), MEAN, width=3),
    ]
    y = axis(f"for {names[terms.weight]}", g, m, nticks=5)
    return f"The gradient of one weight at each step, and its running {kind} m.", traces, y


def _size(terms: SliderTerms, names: Sequence[str]) -> tuple[str, list[Spec], Spec]:
    size, root = drawn([np.abs(terms.g[:, terms.weight]), terms.root[:, terms.weight]])
    traces = [
        _ground(f"|{terms.g_name}|", size),
        line(terms.root_name, None, _growing(root), SIZE, width=3),
    ]
    y = axis(f"for {names[terms.weight]}", size, root, nticks=5)
    return "The size of one weight's gradient at each step, and the root of v, which follows it.", traces, y


def _epsilon(terms: SliderTerms, names: Sequence[str]) -> tuple[str, list[Spec], Spec]:
    roots, level = terms.root.clip(_FLOOR, 1e30), terms.epsilon.clip(_FLOOR)
    traces = [
        line(f"{terms.root_name} of {names[each]}", None, _growing(drawn(roots[:, each])), SIZE, dash)
        for each, dash in zip(terms.axes, ("solid", "dash"), strict=False)
    ]
    middle = len(level) // 2
    # The label stands on the side of the line that is away from the curves.
    is_under = 1e-10 < level[middle] < roots[middle].max()
    text = f"ε = {format_number(terms.recipe.epsilon)}" if terms.is_epsilon_plain else "ε / √c₂"
    label: Spec = {"x": [middle + 1], "y": [level[middle] * 50.0 ** (-1 if is_under else 1)], "text": [text]}
    label |= {"mode": "text", "textfont": {"color": EPSILON_COLOUR}}
    shaded = {"fill": "tozeroy", "fillcolor": tint(EPSILON_COLOUR, 0.12), "showlegend": False}
    traces += [label | QUIET, line("ε", None, _growing(drawn(level)), EPSILON_COLOUR, width=3) | shaded]
    top = max(3, int(np.ceil(np.log10(max(roots.max(), level.max())))) + 1)
    y = {"title": {"text": "size"}, "type": "log", "range": [np.log10(_FLOOR), top], "dtick": 4 + top // 8}
    return "The root of v for each weight, and ε, which is added to it, on a logarithmic scale.", traces, y
