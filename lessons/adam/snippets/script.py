"""The parts that the Python scripts share: the gradient, and the loop around it."""

from textwrap import indent

from looplab.lessons.adam.model.gradient_list import ListedGradients
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.regression import ROWS
from looplab.lessons.adam.snippets.typed_loss import numpy_gradient

_SLOPES = {
    "rosenbrock": "g = [2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)]",
    "saddle": "g = [x, y * (y * y - 4) / 8]",
    "plateau": "g = np.exp(-(x * x + 2 * y * y) / 2) * np.array([x, 2 * y])",
    "minima": "g = [x / 2 + 1.5 * np.sin(3 * x), y / 2 + 1.5 * np.sin(3 * y)]",
    "cliff": "g = [(x - 2.5) / 10 - 80 * (1 - np.tanh(8 * (x + 2)) ** 2), y / 5]",
    "regression": "rows = batches[step]\n"
    "g = features[rows].T @ (features[rows] @ [x, y] - targets[rows]) / len(rows)",
}


def noise_table(land: Landscape) -> str:
    used = f" * {[int(axis in land.axes) for axis in (0, 1)]}" if len(land.axes) == 1 else ""
    return f"noise = np.random.default_rng({land.seed}).normal(0, {land.noise}, ({land.steps}, 2)){used}"


def gradient_function(land: Landscape) -> str:
    """The surface, as the function `gradient`."""
    if isinstance(land, ListedGradients):
        body = (
            "def gradient(w, step):  # stands in for backpropagation\n    return np.array([gradients[step]])"
        )
        return f"gradients = {list(land.listed)}\n\n{body}\n"
    lines, slope = [], numpy_gradient(land.typed) if land.typed else _SLOPES.get(land.name, "")
    if land.name == "ravine":
        (xx, xy), (_, yy) = land.surface.slope(1, 0), land.surface.slope(0, 1)
        slope = (
            f"g = [{xx:.12g} * x + {xy + 0:.12g} * y, {xy + 0:.12g} * x + {yy:.12g} * y]"
            if xy
            else f"g = [{xx:.12g} * x, {yy:.12g} * y]"
        )
    if land.name == "regression":
        shape = land.steps, land.batch_size
        lines += [
            "data = np.random.default_rng(0)",
            "features = np.stack([data.normal(size=200), np.arange(200) < 6], axis=1)",
            f"targets = features @ [1.5, 1.5] + data.normal(scale={land.scatter}, size=200)",
            f"batches = [np.arange(200)] * {land.steps}"
            if land.batch_size == ROWS
            else f"batches = np.random.default_rng({land.seed}).integers(200, size={shape})",
        ]
    if land.noise:
        lines.append(noise_table(land))
    body = f"{slope}\nreturn np.array(g){' + noise[step]' if land.noise else ''}"
    return "\n".join(
        [*lines, f"\ndef gradient(x, y, step):  # stands in for backpropagation\n{indent(body, '    ')}\n"]
    )


def script(imports: str, land: Landscape, set_up: list[str], loop: list[str], end: str) -> str:
    body = indent("\n".join(filter(None, loop)), "    ")
    parts = [f"import numpy as np\n{imports}\n", *filter(None, set_up)]
    return "\n".join([*parts, f"for step in range({land.steps}):\n{body}", f"end = {end}\nprint(end)"])
