"""The page's run as a script for PyTorch, Keras or this engine. Each leaves the last weights in `end`."""

from textwrap import indent

from looplab.lessons.adam.controls import adam, surface
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.snippets.java import djl
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings

_SLOPES = {
    "rosenbrock": "g = [2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)]",
    "saddle": "g = [x, y * (y * y - 4) / 8]",
    "plateau": "g = np.exp(-(x * x + 2 * y * y) / 2) * np.array([x, 2 * y])",
    "minima": "g = [x / 2 + 1.5 * np.sin(3 * x), y / 2 + 1.5 * np.sin(3 * y)]",
    "cliff": "g = [(x - 2.5) / 10 - 80 * (1 - np.tanh(8 * (x + 2)) ** 2), y / 5]",
    "regression": "rows = batches[step]\n"
    "g = features[rows].T @ (features[rows] @ [x, y] - targets[rows]) / 8",
}
_EPSILON_NOTE = (
    "{0} adds ε {1} v's bias correction, and this run adds it {2}. The two agree when ε before = ε after · "
    "√(1 − β₂ᵗ), which differs with the step, so the loop sets ε anew each time."
)
_UNCORRECTED_NOTE = (
    "{0} has no switch for bias correction. Starting its count at a billion makes both corrections 1."
)
_FAR = 10**9


def snippets(settings: Settings) -> list[Snippet]:
    land, recipe = surface.landscape(settings), adam.recipe(settings)
    return [pytorch(land, recipe), keras(land, recipe), djl(land, recipe), loop_lab(land, recipe)]


def _gradient(land: Landscape) -> str:
    """The surface, as the function `gradient`."""
    lines, slope = [], _SLOPES.get(land.name, "")
    if land.name == "ravine":
        (xx, xy), (_, yy) = land.surface.slope(1, 0), land.surface.slope(0, 1)
        slope = (
            f"g = [{xx:.12g} * x + {xy + 0:.12g} * y, {xy + 0:.12g} * x + {yy:.12g} * y]"
            if xy
            else f"g = [{xx:.12g} * x, {yy:.12g} * y]"
        )
    if land.name == "regression":
        lines += [
            "data = np.random.default_rng(0)",
            "features = np.stack([data.normal(size=200), np.arange(200) < 6], axis=1)",
            "targets = features @ [1.5, 1.5] + data.normal(scale=0.05, size=200)",
            f"batches = np.random.default_rng({land.seed}).integers(200, size=({land.steps}, 8))",
        ]
    if land.noise:
        lines.append(f"noise = np.random.default_rng({land.seed}).normal(0, {land.noise}, ({land.steps}, 2))")
    body = f"{slope}\nreturn np.array(g){' + noise[step]' if land.noise else ''}"
    return "\n".join(
        [*lines, f"\ndef gradient(x, y, step):  # stands in for backpropagation\n{indent(body, '    ')}\n"]
    )


def _multiple(r: Recipe) -> str:
    """The schedule, as the function `multiple` of the step from 0; or nothing, for a fixed rate."""
    if r.schedule == "fixed" and not r.warm_up:
        return ""
    held, period = f"min(t, {r.max_updates})", r.steps_up + r.steps_down
    height = {"triangular2": f" * 0.5 ** (t // {period})", "exp_range": f" * {r.gamma}**t"}.get(r.cycle, "")
    wave = f"min(t % {period} / {r.steps_up}, ({period} - t % {period}) / {r.steps_down})"
    formula = {
        "fixed": "1.0",
        "factor": f"{r.factor} ** {held}",
        "multi_factor": f"{r.drop} ** sum(t > at for at in {[r.drop_every * k for k in (1, 2, 3)]})",
        "linear": f"1 - (1 - {r.final}) * {held} / {r.max_updates}",
        "cosine": f"{r.final} + (1 - {r.final}) * (1 + np.cos(np.pi * {held} / {r.max_updates})) / 2",
        "polynomial": f"{r.final} + (1 - {r.final}) * (1 - {held} / {r.max_updates}) ** {r.power}",
        "cyclical": f"1 + ({r.peak} - 1) * {wave}{height}",
        "inverse_sqrt": "max(t, 1) ** -0.5",
    }[r.schedule]
    first = r.begin_num_update + r.first_index
    lines = [f"t += {first}  # the first step asks for {first}"] if first else []
    if r.warm_up:
        ramp = f" + (1 - {r.warm_up_from}) * t / {r.warm_up}" if r.warm_up_mode == "linear" else ""
        lines += [f"if t < {r.warm_up}:", f"    return {r.warm_up_from}{ramp}", f"t -= {r.warm_up}"]
    body = indent("\n".join([*lines, f"return {formula}"]), "    ")
    return f"\ndef multiple(t):  # of the learning rate\n{body}\n"


def _script(imports: str, land: Landscape, set_up: list[str], loop: list[str], end: str) -> str:
    body = indent("\n".join(filter(None, loop)), "    ")
    parts = [f"import numpy as np\n{imports}\n", _gradient(land), *filter(None, set_up)]
    return "\n".join([*parts, f"for step in range({land.steps}):\n{body}", f"end = {end}\nprint(end)"])


def _call(function: str, *first: str, **arguments: object) -> str:
    """A call, on several lines if it is long. Arguments that are None are left out."""
    parts = [*first, *(f"{name}={_literal(value)}" for name, value in arguments.items() if value is not None)]
    if len(function) + sum(map(len, parts)) < 80:
        return f"{function}({', '.join(parts)})"
    return function + "(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def _literal(value: object) -> str:
    return repr(float(f"{value:.12g}")) if isinstance(value, float) else repr(value).replace("'", '"')


def _scaled(r: Recipe, weights: str) -> str:
    return f"gradient(*{weights}, step)" + (f" * {r.rescale_grad}" if r.rescale_grad != 1 else "")


def _root_c2(r: Recipe) -> str:
    return f"(1 - {r.beta2} ** (step + {r.begin_num_update + 1})) ** 0.5"


def pytorch(land: Landscape, r: Recipe) -> Snippet:
    notes, count = [], r.begin_num_update if r.bias_correction else _FAR
    groups = f'[{{"params": w[:1]}}, {{"params": w[1:], "lr": {r.lr * r.second_rate:.12g}}}]'
    decoupled = r.decay == "decoupled" and r.weight_decay > 0
    set_up = [
        _multiple(r),
        f"\nw = [torch.tensor(x, dtype=torch.{land.precision}, requires_grad=True) for x in {land.start}]",
        _call(
            f"optimizer = torch.optim.{'AdamW' if decoupled else 'Adam'}",
            "w" if r.second_rate == 1 else groups,
            lr=r.lr,
            betas=(r.beta1, r.beta2),
            eps=r.epsilon,
            weight_decay=r.weight_decay or None,
            amsgrad=r.amsgrad or None,
        ),
    ]
    if count:
        moments = ["exp_avg", "exp_avg_sq"] + ["max_exp_avg_sq"] * r.amsgrad
        set_up += [
            "for p in w:",
            f"    optimizer.state[p] = {{name: torch.zeros_like(p) for name in {_literal(moments)}}}",
            f'    optimizer.state[p]["step"] = torch.tensor({count:_}.0)',
        ]
    if not r.bias_correction:
        notes.append(_UNCORRECTED_NOTE.format("PyTorch"))
    loop = [
        f"for p, g in zip(w, {_scaled(r, '[p.item() for p in w]')}):",
        "    p.grad = torch.tensor(g, dtype=p.dtype)",
        f"torch.nn.utils.clip_grad_{'norm' if r.clip == 'norm' else 'value'}_(w, {r.clip_at})"
        * (r.clip != "off"),
    ]
    if r.epsilon_mode == "hat" and r.bias_correction:
        notes.append(_EPSILON_NOTE.format("PyTorch", "after", "before"))
        loop += ["for group in optimizer.param_groups:", f'    group["eps"] = {r.epsilon} / {_root_c2(r)}']
    loop.append("optimizer.step()")
    if set_up[0]:
        set_up.append("scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, multiple)")
        loop.append("scheduler.step()")
    return Snippet("PyTorch", _script("import torch", land, set_up, loop, "[p.item() for p in w]"), notes)


def keras(land: Landscape, r: Recipe) -> Snippet:
    notes, count = [], r.begin_num_update if r.bias_correction else _FAR
    by_hand = r.decay == "coupled" and r.weight_decay > 0
    clips = {"element": "clipvalue", "norm": "global_clipnorm"}
    clip = {clips[r.clip]: r.clip_at} if r.clip in clips and not by_hand else {}
    set_up = [
        _multiple(r),
        f'\nw = keras.Variable(np.array({list(land.start)}), dtype="{land.precision}")',
        _call(
            "optimizer = keras.optimizers.Adam",
            learning_rate=r.lr,
            beta_1=r.beta1,
            beta_2=r.beta2,
            epsilon=r.epsilon,
            weight_decay=None if by_hand else r.weight_decay or None,
            amsgrad=r.amsgrad or None,
            **clip,
        ),
        f"optimizer.iterations.assign({count:_})" * bool(count),
    ]
    loop = [f"g = {_scaled(r, 'w.numpy().tolist()')}"]
    if by_hand:
        notes.append("Keras's own `weight_decay` is decoupled, so the loop adds the coupled kind itself.")
        clipped = {
            "element": f"g = np.clip(g, -{r.clip_at}, {r.clip_at})",
            "norm": f"g = g * {r.clip_at} / max(np.linalg.norm(g), {r.clip_at})",
        }
        loop += [clipped.get(r.clip, ""), f"g = g + {r.weight_decay} * w.numpy()"]
    if set_up[0]:
        loop.append(f"optimizer.learning_rate = {r.lr} * float(multiple(step))")
    if not r.bias_correction:
        notes.append(_UNCORRECTED_NOTE.format("Keras"))
    elif r.epsilon_mode == "paper":
        notes.append(_EPSILON_NOTE.format("Keras", "before", "after") + " A compiled `fit` can't do that.")
        loop.append(f"optimizer.epsilon = {r.epsilon} * {_root_c2(r)}")
    if r.second_rate != 1:
        notes.append("A Keras optimizer has one rate for all its weights, so here w₂ runs at the rate of w₁.")
    if land.precision == "float16":
        notes.append("Keras rounds the betas to float16 too, so its numbers will differ from the page's.")
    loop.append("optimizer.apply([keras.ops.convert_to_tensor(g, w.dtype)], [w])")
    return Snippet("Keras", _script("import keras", land, set_up, loop, "w.numpy().tolist()"), notes)


def loop_lab(land: Landscape, r: Recipe) -> Snippet:
    set_up, rate = [], str(r.lr)
    if r.schedule != "fixed" or r.warm_up:
        main = f"schedule = lambda t: {r.lr} / np.sqrt(np.maximum(t, 1))"
        if r.schedule != "inverse_sqrt":
            main = _call(f"schedule = engine.schedules.{r.schedule}", **r.schedule_arguments())
        warm = _call(
            "schedule = engine.schedules.warm_up",
            "schedule",
            steps=r.warm_up,
            begin=r.lr * r.warm_up_from,
            mode=r.warm_up_mode,
        )
        set_up, rate = (
            [main, warm * bool(r.warm_up)],
            f"lambda t: schedule(t{'' if r.first_index else ' - 1'})",
        )
    if r.second_rate != 1:
        rate += f" * np.array([1, {r.second_rate}])"
    options = {
        "weight_decay": r.weight_decay or None,
        "decoupled": r.decay == "decoupled" or None,
        "clip_grad": r.clip_at if r.clip == "element" else None,
        "clip_norm": r.clip_at if r.clip == "norm" else None,
        "rescale_grad": None if r.rescale_grad == 1 else r.rescale_grad,
        "begin_num_update": r.begin_num_update or None,
        "bias_correction": None if r.bias_correction else False,
        "amsgrad": r.amsgrad or None,
    }
    set_up = [
        f"\nw = np.array({list(land.start)}, np.{land.precision})",
        *set_up,
        _call(
            "adam = engine.Adam",
            rate,
            beta1=r.beta1,
            beta2=r.beta2,
            epsilon=r.epsilon,
            epsilon_mode=r.epsilon_mode,
            **options,
        ),
        "state = adam.init(w)",
    ]
    loop = ["w, state = adam.step(w, gradient(*w.tolist(), step), state)"]
    return Snippet("Loop Lab", _script("from looplab import engine", land, set_up, loop, "w.tolist()"))
