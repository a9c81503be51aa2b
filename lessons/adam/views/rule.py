"""An optimizer's update rule for one weight, with the numbers of the scrubbed step in it."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.gradient_list import MOST_GRADIENTS
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import StepTerms
from looplab.lessons.adam.views.drawn_run import EPSILON_COLOUR, GRADIENT, MEAN, SIZE, STEP
from looplab.lessons.adam.views.markup import coloured
from looplab.lessons.kit.declare.scene import Markup, slot
from looplab.lessons.kit.stage.arithmetic import MOST_DIGITS, checkable, rounded
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import format_number

Line = tuple[str, str, str]  # a quantity's name, its formula, and the formula with numbers

_G, _M, _V, _E, _STEP = map(
    coloured, ("g", "m", "v", "ε", "step"), (GRADIENT, MEAN, SIZE, EPSILON_COLOUR, STEP)
)
# Each optimizer as a change to the one before it. `_new` marks the same change in the formulas.
_CHANGES = {
    "sgd": "<b>SGD</b> (stochastic gradient descent) steps against the gradient g. The learning rate lr sets "
    "how far.",
    "momentum": "<b>Momentum</b> is SGD with <mark>one change</mark>. It steps along m, a sum of the "
    "gradients so far, in which older ones count less.",
    "nesterov": "<b>Nesterov</b> is momentum with <mark>one change</mark>. It looks ahead: it steps along "
    "the m that the next step would have if g stayed the same.",
    "adagrad": "<b>AdaGrad</b> is SGD with <mark>one change</mark>. It divides by √v, where v is the sum of "
    "this weight's squared gradients.",
    "rmsprop": "<b>RMSProp</b> is AdaGrad with <mark>one change</mark>. Its v is a running average instead "
    "of a sum, so old gradients are forgotten.",
    "adam": "<b>Adam</b> is RMSProp with <mark>two changes</mark>. It uses m, a running average of g. And "
    "c₁ and c₂ correct m and v, which start at 0 and so are too small at first.",
}
_FIRST_STEP = (
    "<b>On step 1,</b> m / c₁ is g and √(v / c₂) is |g|, so the size of the gradient cancels. Unless |g| is "
    "as small as ε, the weight moves by lr."
)


def rule(r: Recipe, run: Trajectory, parts: StepTerms, weight: int, w: str) -> Markup:
    """`w` is the weight's name."""
    sheet = _Sheet(r, run, parts, weight)
    lines = [sheet.gradient(w), *_OWN_LINES[r.optimizer](sheet), sheet.weight(w)]
    grid = "".join(
        f'<div>{name}</div><div>= {form}</div><div data-part="{part}">= {numbers}</div>'
        for name, form, numbers in lines
        for part in [_PARTS.get(name, "weight")]
    )
    html = f'<p>{_CHANGES[r.optimizer]}</p><div class="formula adam-rule">{grid}</div>'
    if r.optimizer == "adam" and r.bias_correction and not r.begin_num_update:
        html += f'<p data-frames="0" data-only data-part="first-step">{_FIRST_STEP}</p>'
    return Markup(
        "Rule",
        f"The update rule for {w}, line by line, with this step's numbers.",
        f'{styles_beside(__file__)}<div class="adam-sheet">{html}</div>',
        values=sheet.values,
        width=2.3,
        heading=False,
    )


_PARTS = {_G: "g", _M: "m", _V: "v", "c₁, c₂": "corrections", _STEP: "step"}


@np.errstate(all="ignore")
def telling_digits(before: Floats, after: Floats) -> Ints:
    """How many digits `after` needs to show two digits of its change, so that 10 + 0.001 is not 10."""
    extra = np.floor(np.log10(np.abs(after))) - np.floor(np.log10(np.abs(after - before)) + 1e-6)
    return np.where(np.isfinite(extra), extra + 2, 4).clip(4, MOST_DIGITS - 1).astype(int)


def _new(formula: str) -> str:
    return f"<mark>{formula}</mark>"


def _over(top: str, bottom: str) -> str:
    return f'<span class="fraction"><span>{top}</span><span>{bottom}</span></span>'


def _exact(setting: float) -> str:
    return format_number(setting, MOST_DIGITS)


def _rest(share: float) -> float:
    """1 − share, as it is worked out on paper: 1 − 0.9 is 0.1."""
    return round(1 - share, 12)


class _Sheet:
    """One weight's numbers at each step, [T] each, and those of them that the lines print."""

    def __init__(self, r: Recipe, run: Trajectory, parts: StepTerms, weight: int) -> None:
        self.r, self.parts = r, parts
        self.slope, self.g = run.grads[:, weight], parts.g[:, weight]
        self.m, self.v, self.v_used = parts.m[:, weight], run.v[:, weight], run.v_used[:, weight]
        self.lr, self.step, self.w = parts.rate[:, weight], parts.step[:, weight], run.weights[:-1, weight]
        self.new_w = run.weights[1:, weight]
        self.epsilon = coloured(_exact(r.epsilon), EPSILON_COLOUR)
        self.values: dict[str, Floats | Ints] = {}

    def show(self, numbers: Floats | Ints, form: str, colour: str = "", tag: str = "span") -> str:
        name = f"n{len(self.values)}"
        self.values[name] = numbers[:1] if (numbers == numbers[0]).all() else numbers
        return slot(name, form, colour, tag)

    def work(
        self,
        form: str,
        compute: Callable[..., Any],
        colour: str,
        *terms: tuple[Floats, str],
        digits: Ints | int = 4,
    ) -> str:
        """A calculation that checks on a calculator. `form` has a {} for each term, which has a colour."""
        columns = np.empty((len(terms) + 1, len(self.g)))
        for count in np.unique(digits).tolist():
            chosen = np.broadcast_to(digits, self.g.shape) == count
            columns[:, chosen] = checkable(compute, *(numbers[chosen] for numbers, _ in terms), digits=count)
        looks = [*((own, "span") for _, own in terms), (colour, "b")]

        def on(frames: str, numbers: Iterable[str]) -> str:
            return f'<span data-frames="{frames}" data-only>{(form + " = {}").format(*numbers)}</span>'

        # Slots travel as float32, which holds six digits. The few steps that need more are written out.
        long = np.flatnonzero((np.isfinite(columns) & (rounded(columns, 6) != columns)).any(axis=0)).tolist()
        usual = " ".join(f"{a + 1}-{b - 1}" for a, b in pairwise([-1, *long, len(self.g)]) if b - a > 1)
        html = on(usual, (self.show(each, ".6g", *look) for each, look in zip(columns, looks, strict=True)))
        for frame in long:
            html += on(str(frame), map(_exact, columns[:, frame].tolist()))
        return html

    def gradient(self, w: str) -> Line:
        r, plain = self.r, f"slope along {w}"
        words = plain if r.rescale_grad == 1 else f"{format_number(r.rescale_grad)} · slope"
        words = words if r.clip == "off" else f"clip({words})"
        words += f" + λ {w}" * (r.weight_decay > 0 and r.decay == "coupled")
        source = "" if words == plain else f", from a slope of {self.show(self.slope, '.4g')}"
        return _G, words, self.show(self.g, ".4g", GRADIENT, "b") + source

    def running(self, name: str, form: str, keep: float | None, add: float | None) -> Line:
        """m = keep · m + add · g, or the same for v with g². A share of None is 1, and is not printed."""
        power, now, colour = (1, self.m, MEAN) if name == _M else (2, self.v, SIZE)
        kept, added = ("" if share is None else f"{_exact(share)} · " for share in (keep, add))
        keeps, adds = (1 if share is None else share for share in (keep, add))
        before = np.append(0, now[:-1])
        numbers = self.work(
            f"{kept}{{}} + {added}({{}}){'²' * (power - 1)}",
            lambda old, g: keeps * old + adds * g**power,
            colour,
            (before, colour),
            (self.g, GRADIENT),
            digits=telling_digits(before, now) if keep is None else 4,
        )
        return name, form, numbers

    def move(
        self, form: str, numbers: str, direction: Callable[..., Any], *terms: tuple[Floats, str]
    ) -> Line:
        """step = −lr · direction."""
        worked = self.work(
            f"−{{}} · {numbers}", lambda lr, *rest: -lr * direction(*rest), STEP, (self.lr, ""), *terms
        )
        return _STEP, f"−lr · {form}", worked

    def weight(self, w: str) -> Line:
        decay, old, step = (
            self.r.weight_decay * (self.r.decay == "decoupled"),
            (self.w, ""),
            (self.step, STEP),
        )
        digits = telling_digits(self.w, self.new_w)
        digits[MOST_GRADIENTS:] = digits[MOST_GRADIENTS:].clip(max=5)  # or a long run's page would be heavy
        if not decay:
            return w, f"{w} + {_STEP}", self.work("{} + ({})", np.add, "", old, step, digits=digits)
        form = f"{{}} · (1 − {{}} · {_exact(decay)}) + ({{}})"
        numbers = self.work(
            form, lambda w, lr, by: w * (1 - lr * decay) + by, "", old, (self.lr, ""), step, digits=digits
        )
        return w, f"{w} (1 − lr λ) + {_STEP}", numbers


def _sgd(s: _Sheet) -> list[Line]:
    return [s.move(_G, "({})", lambda g: g, (s.g, GRADIENT))]


def _momentum(s: _Sheet) -> list[Line]:
    return [
        s.running(_M, _new(f"β {_M} + {_G}"), s.r.momentum, None),
        s.move(_new(_M), "({})", lambda m: m, (s.m, MEAN)),
    ]


def _nesterov(s: _Sheet) -> list[Line]:
    beta = s.r.momentum
    form, numbers = _new(f"(β {_M} + {_G})"), f"({_exact(beta)} · {{}} + ({{}}))"
    return [
        s.running(_M, f"β {_M} + {_G}", beta, None),
        s.move(form, numbers, lambda m, g: beta * m + g, (s.m, MEAN), (s.g, GRADIENT)),
    ]


def _divided(s: _Sheet, divisor: str) -> Line:
    numbers, terms = _over("{}", f"√({{}}) + {s.epsilon}"), [(s.g, GRADIENT), (s.v, SIZE)]
    return s.move(_over(_G, divisor), numbers, lambda g, v: g / (np.sqrt(v) + s.r.epsilon), *terms)


def _adagrad(s: _Sheet) -> list[Line]:
    return [s.running(_V, _new(f"{_V} + {_G}²"), None, None), _divided(s, _new(f"√{_V} + {_E}"))]


def _rmsprop(s: _Sheet) -> list[Line]:
    form = f"{_new('ρ')} {_V} + {_new('(1 − ρ)')} {_G}²"
    return [s.running(_V, form, s.r.rho, _rest(s.r.rho)), _divided(s, f"√{_V} + {_E}")]


def _adam(s: _Sheet) -> list[Line]:
    r, name = s.r, f"largest {_V}" if s.r.amsgrad else _V
    c1, c2, t = (s.show(each, ".4g") for each in (s.parts.c1, s.parts.c2, s.parts.t))
    corrections = "1 − β₁<sup>t</sup>, 1 − β₂<sup>t</sup>" if r.bias_correction else "1 (correction is off)"
    if r.epsilon_mode == "paper":
        form = _over(_new(f"{_M} / c₁"), f"√({name} {_new('/ c₂')}) + {_E}")
        numbers = _over("{} / {}", f"√({{}} / {{}}) + {s.epsilon}")
        terms = [(s.m, MEAN), (s.parts.c1, ""), (s.v_used, SIZE), (s.parts.c2, "")]
        step = s.move(form, numbers, lambda m, c1, v, c2: m / c1 / (np.sqrt(v / c2) + r.epsilon), *terms)
    else:
        form = f"{_new(_over('√c₂', 'c₁'))} · {_over(_new(_M), f'√({name}) + {_E}')}"
        numbers = f"{_over('√({})', '{}')} · {_over('{}', f'√({{}}) + {s.epsilon}')}"
        terms = [(s.parts.c2, ""), (s.parts.c1, ""), (s.m, MEAN), (s.v_used, SIZE)]
        step = s.move(form, numbers, lambda c2, c1, m, v: c2**0.5 / c1 * m / (np.sqrt(v) + r.epsilon), *terms)
    return [
        s.running(_M, _new(f"β₁ {_M} + (1 − β₁) {_G}"), r.beta1, _rest(r.beta1)),
        s.running(_V, f"β₂ {_V} + (1 − β₂) {_G}²", r.beta2, _rest(r.beta2)),
        ("c₁, c₂", _new(corrections), f"{c1} and {c2}, at t = {t}"),
        step,
    ]


_OWN_LINES = {
    "sgd": _sgd,
    "momentum": _momentum,
    "nesterov": _nesterov,
    "adagrad": _adagrad,
    "rmsprop": _rmsprop,
    "adam": _adam,
}
