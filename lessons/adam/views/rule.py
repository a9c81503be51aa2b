"""Adam's update rule for one weight, with the numbers of the scrubbed step in it."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import StepTerms
from looplab.lessons.adam.views.drawn_run import EPSILON_COLOUR, GRADIENT, MEAN, SIZE, STEP, WEIGHTS
from looplab.lessons.adam.views.markup import coloured
from looplab.lessons.kit.declare.scene import Markup, slot
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import format_number

_G, _M, _V, _E = (
    coloured("g", GRADIENT),
    coloured("m", MEAN),
    coloured("v", SIZE),
    coloured("ε", EPSILON_COLOUR),
)


def _terms(run: Trajectory, parts: StepTerms, weight: int) -> dict[str, Floats]:
    """What the rule prints at each step, [T] each."""
    m, v = run.m[:, weight], run.v[:, weight]
    return {
        "raw": run.grads[:, weight],
        "g": parts.g[:, weight],
        "old_m": np.append(0, m[:-1]),
        "m": m,
        "old_v": np.append(0, v[:-1]),
        "v": v,
        "v_used": run.v_used[:, weight],
        "t": parts.t.astype(float),
        "c1": parts.c1,
        "c2": parts.c2,
        "lr": parts.rate[:, weight],
        "step": parts.step[:, weight],
        "old_w": run.weights[:-1, weight],
        "w": run.weights[1:, weight],
    }


def _over(top: str, bottom: str) -> str:
    return f'<span class="fraction"><span>{top}</span><span>{bottom}</span></span>'


def _gradient(r: Recipe, w: str) -> tuple[str, str]:
    words = f"slope along {w}" if r.rescale_grad == 1 else f"{format_number(r.rescale_grad)} · slope"
    words = words if r.clip == "off" else f"clip({words})"
    words += f" + λ {w}" * (r.weight_decay > 0 and r.decay == "coupled")
    plain = words == f"slope along {w}"
    return words, slot("g", colour=GRADIENT, tag="b") + ("" if plain else f", from a slope of {slot('raw')}")


def _step(r: Recipe) -> tuple[str, str]:
    m, v = slot("m", colour=MEAN), slot("v_used" if r.amsgrad else "v", colour=SIZE)
    epsilon, name = coloured(format_number(r.epsilon), EPSILON_COLOUR), f"largest {_V}" if r.amsgrad else _V
    if r.epsilon_mode == "paper":
        form = _over(f"{_M} / c₁", f"√({name} / c₂) + {_E}")
        numbers = _over(f"{m} / {slot('c1')}", f"√({v} / {slot('c2')}) + {epsilon}")
    else:
        form = f"{_over('√c₂', 'c₁')} · {_over(_M, f'√({name}) + {_E}')}"
        numbers = f"{_over('√' + slot('c2'), slot('c1'))} · {_over(m, f'√({v}) + {epsilon}')}"
    return f"−lr · {form}", f"−{slot('lr')} · {numbers} = {slot('step', colour=STEP, tag='b')}"


def rule(r: Recipe, run: Trajectory, parts: StepTerms, weight: int, width: float = 1) -> Markup:
    w, shrinks = WEIGHTS[weight], r.weight_decay > 0 and r.decay == "decoupled"
    keep1, new1, keep2, new2 = (
        format_number(share, 6) for share in (r.beta1, 1 - r.beta1, r.beta2, 1 - r.beta2)
    )
    g = f"({slot('g', colour=GRADIENT)})"
    shrunk = f" · (1 − {slot('lr')} · {format_number(r.weight_decay)})" * shrinks
    corrections = f"{slot('c1')} and {slot('c2')}, at t = {slot('t', '.0f')}"
    lines = [
        (_G, *_gradient(r, w)),
        (
            _M,
            f"β₁ {_M} + (1 − β₁) {_G}",
            f"{keep1} · {slot('old_m')} + {new1} · {g} = {slot('m', colour=MEAN, tag='b')}",
        ),
        (
            _V,
            f"β₂ {_V} + (1 − β₂) {_G}²",
            f"{keep2} · {slot('old_v')} + {new2} · {g}² = {slot('v', colour=SIZE, tag='b')}",
        ),
        (
            "c₁, c₂",
            "1 − β₁<sup>t</sup>, 1 − β₂<sup>t</sup>" if r.bias_correction else "1, uncorrected",
            corrections,
        ),
        (coloured("step", STEP), *_step(r)),
        (
            w,
            f"{w}{' (1 − lr λ)' * shrinks} + {coloured('step', STEP)}",
            f"{slot('old_w', '.4g')}{shrunk} + ({slot('step', colour=STEP)}) = {slot('w', '.4g', tag='b')}",
        ),
    ]
    html = "".join(
        f"<div>{name}</div><div>= {form}</div><div>= {numbers}</div>" for name, form, numbers in lines
    )
    return Markup(
        "Rule",
        f"Adam's update rule for {w}, line by line, with this step's numbers.",
        f'{styles_beside(__file__)}<div class="formula adam-rule">{html}</div>',
        values={
            name: column for name, column in _terms(run, parts, weight).items() if f'show="{name}"' in html
        },
        width=width,
        heading=False,
    )
