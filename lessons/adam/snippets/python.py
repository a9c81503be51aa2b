"""The page's run as a script for PyTorch, Keras or this engine. Each leaves the last weights in `end`."""

from dataclasses import replace
from typing import Any

from looplab.lessons.adam.controls.optimizer import recipe
from looplab.lessons.adam.controls.surface import landscape
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.snippets.java import djl
from looplab.lessons.adam.snippets.script import gradient_function, noise_table, script
from looplab.lessons.adam.snippets.typed_loss import names_note, torch_loss
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.optimizer_names import OWN_SETTINGS, clipping_and_decay
from looplab.lessons.kit.python_code import call, literal
from looplab.lessons.kit.schedule_code import engine_schedule, schedule_function, torch_schedule

_EPSILON_NOTE = (
    "{0} adds ε {1} v's bias correction, and this run adds it {2}. The two agree when ε before = ε after · "
    "√(1 − β₂ᵗ), which differs with the step, so the loop sets ε anew each time."
)
_UNCORRECTED_NOTE = (
    "{0} has no switch for bias correction. Starting its count at a billion makes both corrections 1."
)
_FAR = 10**9


def snippets(settings: Settings) -> list[Snippet]:
    land, r = landscape(settings), recipe(settings)
    written = [write(land, r) for write in (pytorch, keras, djl, loop_lab)]
    about_names = names_note(land.typed) if land.typed else []
    return [replace(snippet, notes=[*about_names, *snippet.notes]) for snippet in written]


def _scaled(r: Recipe, weights: str) -> str:
    return f"gradient(*{weights}, step)" + (f" * {r.rescale_grad}" if r.rescale_grad != 1 else "")


def _root_c2(r: Recipe) -> str:
    return f"(1 - {r.beta2} ** (step + {r.begin_num_update + 1})) ** 0.5"


def _uncorrected(r: Recipe) -> bool:
    return r.optimizer == "adam" and not r.bias_correction


def _count(r: Recipe) -> int:
    """Where the framework's count of updates starts. Only Adam's rule reads it."""
    return _FAR if _uncorrected(r) else r.begin_num_update * (r.optimizer == "adam")


def _torch_optimizer(r: Recipe) -> str:
    classes: dict[str, tuple[str, dict[str, Any]]] = {
        "sgd": ("SGD", {}),
        "momentum": ("SGD", {"momentum": r.momentum}),
        "nesterov": ("SGD", {"momentum": r.momentum, "nesterov": r.momentum > 0}),
        "adagrad": ("Adagrad", {"eps": r.epsilon}),
        "rmsprop": ("RMSprop", {"alpha": r.rho, "eps": r.epsilon}),
        "adam": (
            "AdamW" if r.decay == "decoupled" and r.weight_decay else "Adam",
            {"betas": (r.beta1, r.beta2), "eps": r.epsilon, "amsgrad": r.amsgrad or None},
        ),
    }
    name, own = classes[r.optimizer]
    groups = f'[{{"params": w[:1]}}, {{"params": w[1:], "lr": {r.lr * r.second_rate:.12g}}}]'
    decay = r.weight_decay if r.decay == "coupled" or name == "AdamW" else 0
    weights = "w" if r.second_rate == 1 else groups
    return call(f"optimizer = torch.optim.{name}", weights, lr=r.lr, **own, weight_decay=decay or None)


def _torch_gradient(land: Landscape, r: Recipe) -> tuple[list[str], list[str]]:
    """What to define, and the lines of the loop that fill in each weight's `grad`."""
    if not land.typed:
        each = f"for p, g in zip(w, {_scaled(r, '[p.item() for p in w]')}):"
        return [gradient_function(land)], [each, "    p.grad = torch.tensor(g, dtype=p.dtype)"]
    loss = "loss(*w)" if land.precision == "float64" else "loss(*[p.double() for p in w])"
    if land.noise:
        loss = f"({loss} + sum(p * error for p, error in zip(w, noise[step].tolist())))"
    if r.rescale_grad != 1:
        loss = f"({loss} * {r.rescale_grad})"
    defined = [noise_table(land) * bool(land.noise), torch_loss(land.typed)]
    return defined, ["optimizer.zero_grad()", f"{loss}.backward()"]


def pytorch(land: Landscape, r: Recipe) -> Snippet:
    notes, (set_up, loop) = [], _torch_gradient(land, r)
    schedule = torch_schedule(r, land.steps, one_rate=r.second_rate == 1)
    set_up += [
        f"\nw = [torch.tensor(x, dtype=torch.{land.precision}, requires_grad=True) for x in {land.start}]",
        _torch_optimizer(r),
    ]
    if _count(r):
        moments = ["exp_avg", "exp_avg_sq"] + ["max_exp_avg_sq"] * r.amsgrad
        set_up += [
            "for p in w:",
            f"    optimizer.state[p] = {{name: torch.zeros_like(p) for name in {literal(moments)}}}",
            f'    optimizer.state[p]["step"] = torch.tensor({_count(r):_}.0)',
        ]
    if r.clip != "off":
        loop.append(f"torch.nn.utils.clip_grad_{'norm' if r.clip == 'norm' else 'value'}_(w, {r.clip_at})")
    if _uncorrected(r):
        notes.append(_UNCORRECTED_NOTE.format("PyTorch"))
    elif r.optimizer == "adam" and r.epsilon_mode == "hat":
        notes.append(_EPSILON_NOTE.format("PyTorch", "after", "before"))
        loop += ["for group in optimizer.param_groups:", f'    group["eps"] = {r.epsilon} / {_root_c2(r)}']
    if r.optimizer != "adam" and r.decay == "decoupled" and r.weight_decay:
        notes.append(
            "This optimizer has no decoupled decay in PyTorch, so the loop shrinks the weights itself."
        )
        loop += [
            "for group in optimizer.param_groups:",
            '    for p in group["params"]:',
            f'        p.data *= 1 - group["lr"] * {r.weight_decay}',
        ]
    loop += ["optimizer.step()", *schedule.loop]
    code = script("import torch", land, set_up + schedule.set_up, loop, "[p.item() for p in w]")
    return Snippet("PyTorch", code, notes + schedule.notes)


def _keras_optimizer(r: Recipe, **shared: Any) -> str:
    classes: dict[str, tuple[str, dict[str, Any]]] = {
        "sgd": ("SGD", {}),
        "momentum": ("SGD", {"momentum": r.momentum}),
        "nesterov": ("SGD", {"momentum": r.momentum, "nesterov": True}),
        "adagrad": ("Adagrad", {"initial_accumulator_value": 0.0, "epsilon": r.epsilon**2}),
        "rmsprop": ("RMSprop", {"rho": r.rho, "epsilon": r.epsilon**2}),
        "adam": (
            "Adam",
            {"beta_1": r.beta1, "beta_2": r.beta2, "epsilon": r.epsilon, "amsgrad": r.amsgrad or None},
        ),
    }
    name, own = classes[r.optimizer]
    return call(f"optimizer = keras.optimizers.{name}", learning_rate=r.lr, **own, **shared)


def keras(land: Landscape, r: Recipe) -> Snippet:
    by_hand, schedule = r.decay == "coupled" and r.weight_decay > 0, schedule_function(r)
    clips = {"element": "clipvalue", "norm": "global_clipnorm"}
    clip = {clips[r.clip]: r.clip_at} if r.clip in clips and not by_hand else {}
    set_up = [
        gradient_function(land),
        schedule,
        f'\nw = keras.Variable(np.array({list(land.start)}), dtype="{land.precision}")',
        _keras_optimizer(r, weight_decay=None if by_hand else r.weight_decay or None, **clip),
        f"optimizer.iterations.assign({_count(r):_})" * bool(_count(r)),
    ]
    loop = [f"g = {_scaled(r, 'w.numpy().tolist()')}"]
    if by_hand:
        clipped = {
            "element": f"g = np.clip(g, -{r.clip_at}, {r.clip_at})",
            "norm": f"g = g * {r.clip_at} / max(np.linalg.norm(g), {r.clip_at})",
        }
        loop += [clipped.get(r.clip, ""), f"g = g + {r.weight_decay} * w.numpy()"]
    if schedule:
        loop.append(f"optimizer.learning_rate = {r.lr} * float(multiple(step))")
    moves_epsilon = r.optimizer == "adam" and r.bias_correction and r.epsilon_mode == "paper"
    if moves_epsilon:
        loop.append(f"optimizer.epsilon = {r.epsilon} * {_root_c2(r)}")
    loop.append("optimizer.apply([keras.ops.convert_to_tensor(g, w.dtype)], [w])")
    notes = {
        "Keras's own `weight_decay` is decoupled, so the loop adds the coupled kind itself.": by_hand,
        _UNCORRECTED_NOTE.format("Keras"): _uncorrected(r),
        _EPSILON_NOTE.format("Keras", "before", "after") + " A compiled `fit` can't do that.": moves_epsilon,
        "Keras divides by √(v + ε), and this run by √v + ε. The code gives Keras ε², so the two differ "
        "only while √v is near ε.": r.optimizer in ("adagrad", "rmsprop"),
        "Keras multiplies each gradient by the learning rate before it adds it to m. While the rate "
        "changes, its steps differ from the page's.": r.has("momentum") and schedule,
        "This code gives both weights one rate, that of w₁. For two rates, make each weight a variable of "
        "its own, and give each an optimizer through `keras.optimizers.MultiOptimizer`.": r.second_rate != 1,
        "Keras rounds its settings to float16 too, so its numbers will differ from the "
        "page's.": land.precision == "float16",
    }
    code = script("import keras", land, set_up, loop, "w.numpy().tolist()")
    return Snippet("Keras", code, [note for note, applies in notes.items() if applies])


def loop_lab(land: Landscape, r: Recipe) -> Snippet:
    set_up, rate = engine_schedule(r)
    if r.second_rate != 1:
        rate += f" * np.array([1, {r.second_rate}])"
    options = {
        "weight_decay": r.weight_decay or None,
        **{name: value or None for name, value in clipping_and_decay(r.clip, r.clip_at, r.decay).items()},
        "rescale_grad": None if r.rescale_grad == 1 else r.rescale_grad,
        "begin_num_update": r.begin_num_update or None,
        "bias_correction": False if _uncorrected(r) else None,
        "amsgrad": (r.amsgrad and r.has("amsgrad")) or None,
        "nesterov": r.optimizer == "nesterov" or None,
    }
    own = {name: getattr(r, name) for name in OWN_SETTINGS[r.optimizer]}
    set_up = [
        gradient_function(land),
        f"\nw = np.array({list(land.start)}, np.{land.precision})",
        *set_up,
        call(f"optimizer = engine.{type(r.make(1)).__name__}", rate, **own | options),
        "state = optimizer.init(w)",
    ]
    loop = ["w, state = optimizer.step(w, gradient(*w.tolist(), step), state)"]
    return Snippet("Loop Lab", script("from looplab import engine", land, set_up, loop, "w.tolist()"))
