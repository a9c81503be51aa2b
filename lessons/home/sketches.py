"""A small SVG picture of each part of the loop. Their shapes come from the engine."""

from functools import cache

import numpy as np

from looplab.engine import Activation, Adam, FixedBucketSampler, LSTMActivation, TimeMode
from looplab.engine.checks import Floats
from looplab.lessons.kit.stage.palette import BLUE, FAINT, GREEN, GREY, INK, ON_DARK, ORANGE, PAPER, PURPLE
from looplab.lessons.pacing.model.timeline import simulate, work_times

WIDTH, HEIGHT = 180, 110
SENTENCES = (
    "the plot never gets going",
    "loved it",
    "a warm and clever little film",
    "far too long",
    "worth every minute of it",
    "dull",
)
LENGTHS = np.array([len(sentence.split()) for sentence in SENTENCES])


def _either(colour: str) -> str:
    return f"light-dark({colour},{ON_DARK[colour]})"


def _box(x: float, y: float, width: float, height: float, colour: str, opacity: float = 1) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {place} rx="2" opacity="{opacity:.2f}" style="fill:{_either(colour)}"/>'


def _line(x: Floats, y: Floats, colour: str, width: float = 2.5) -> str:
    points = " ".join(f"{across:.1f},{down:.1f}" for across, down in zip(x, y, strict=True))
    style = f"fill:none;stroke:{_either(colour)};stroke-width:{width};stroke-linejoin:round"
    return f'<polyline points="{points}" style="{style}"/>'


def _text() -> list[str]:
    return [
        f'<text x="8" y="{16 + 17 * row}" font-size="13" style="fill:{_either(INK)}">{sentence}</text>'
        for row, sentence in enumerate(SENTENCES)
    ]


def _buckets() -> list[str]:
    batches = FixedBucketSampler(3, num_buckets=2, shuffle=False).sample(LENGTHS, None)
    shapes, y = [], 2
    for batch in batches:
        for length in LENGTHS[batch]:
            for place in range(LENGTHS[batch].max()):
                shapes.append(_box(12 + 26 * place, y, 23, 13, BLUE if place < length else FAINT))
            y += 16
        y += 11
    return shapes


def _layouts() -> list[str]:
    numbers = np.random.default_rng(0).uniform(0.3, 1, (3, 4, 6))
    shapes = []
    for depth, length in enumerate((5, 6, 4)):
        left, top = 52 - 19 * depth, 6 + 16 * depth
        shapes += [_box(left - 5, top - 5, 122, 76, GREY, 0.6), _box(left - 4, top - 4, 120, 74, PAPER)]
        for (row, place), size in np.ndenumerate(numbers[depth]):
            colour, opacity = (PURPLE, size) if place < length else (FAINT, 1)
            shapes.append(_box(left + 19 * place, top + 17 * row, 17, 15, colour, opacity))
    return shapes


def _activations() -> list[str]:
    x = np.linspace(-4, 4, 41)
    across = WIDTH / 2 + 20 * x
    axes = [
        _line(across, np.full_like(x, 55), FAINT, 1.5),
        _line(np.full_like(x, 90), 55 + 13 * x, FAINT, 1.5),
    ]
    curves = {LSTMActivation.TANH: ORANGE, LSTMActivation.SIGMOID: GREEN}
    return axes + [_line(across, 55 - 46 * Activation(kind)(x), colour) for kind, colour in curves.items()]


def _adam() -> list[str]:
    adam, path = Adam(0.16, beta1=0.85), [np.array([-2.3, 1.05])]
    state = adam.init(path[0])
    for _ in range(70):
        weights, state = adam.step(path[-1], path[-1] * [1, 4], state)
        path.append(weights)
    angle = np.linspace(0, 2 * np.pi, 49)
    rings = [
        _line(90 + r * np.cos(angle), 55 + r / 1.7 * np.sin(angle), FAINT, 1.5) for r in (20, 42, 64, 86)
    ]
    x, y = np.transpose(path)
    return [*rings, _line(90 + 34 * x, 55 - 40 * y, BLUE), _box(86 + 34 * x[0], 51 - 40 * y[0], 8, 8, BLUE)]


def _train() -> list[str]:
    adam, losses = Adam(0.05), []
    weights: Floats = np.ones(1)
    state = adam.init(weights)
    for noise in np.random.default_rng(1).normal(0, 0.05, 36):
        losses.append((weights[0] + noise) ** 2)
        weights, state = adam.step(weights, 2 * (weights + noise), state)
    axes = _line(np.array([8.0, 8, 174]), np.array([4.0, 102, 102]), FAINT, 2)
    return [axes, _line(np.linspace(12, 172, 36), 96 - 85 * np.array(losses), GREEN, 3.5)]


def _pacing() -> list[str]:
    shapes = []
    for lane, mode in enumerate(TimeMode):
        run = simulate(mode, {"iteration": 42}, work_times(14, 0, epochs=1, batches=3))
        for began, reached, sleep in zip(run.began, run.reached, run.sleep, strict=True):
            shapes.append(_box(4 + began, 16 + 46 * lane, reached - began, 32, ORANGE))
            shapes.append(_box(4 + reached, 16 + 46 * lane, sleep, 32, BLUE, 0.3))
    return shapes


_SHAPES = {
    "text": _text,
    "buckets": _buckets,
    "layouts": _layouts,
    "activations": _activations,
    "adam": _adam,
    "train": _train,
    "pacing": _pacing,
}


@cache
def sketch(part: str) -> str:
    """Decoration beside words that say the same, so screen readers pass over it."""
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true">{"".join(_SHAPES[part]())}</svg>'
