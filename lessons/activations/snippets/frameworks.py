"""The LSTM and the probed curves as Python."""

from textwrap import fill, indent

from looplab.engine.activations.functions import SIGMOID, TANH, Function, SmoothRelu
from looplab.lessons.activations.controls import PROBE, any_function, drawn, setup_of
from looplab.lessons.activations.model.cells import Numbers, Setup
from looplab.lessons.activations.snippets.java import java
from looplab.lessons.activations.views.catalogue import FACTS, name_of
from looplab.lessons.kit.declare.controls import short_number
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings

# PyTorch, then Keras, for the functions that take more than a name.
_WITH_PARAMETERS = {
    "AFFINE": ("lambda z: {a} * z + {b}",) * 2,
    "LEAKY_RELU": ("nn.LeakyReLU({a})", "lambda z: activations.leaky_relu(z, {a})"),
    "THRESHOLD_RELU": ("nn.Threshold({a}, 0)", "lambda z: activations.threshold(z, {a}, 0)"),
    "SCALED_TANH": ("lambda z: {a} * torch.tanh({b} * z)", "lambda z: {a} * ops.tanh({b} * z)"),
    "HARD_SIGMOID": ("lambda z: ({a} * z + {b}).clamp(0, 1)", "lambda z: ops.clip({a} * z + {b}, 0, 1)"),
    "ELU": ("nn.ELU({a})", "lambda z: activations.elu(z, {a})"),
}


def snippets(settings: Settings) -> list[Snippet]:
    setup, probe = setup_of(settings), float(settings[PROBE])
    shown = [any_function(settings, kind) for kind in drawn(settings)]
    return [java(setup), *(write(setup, shown, probe) for write in (_pytorch, _keras, _engine))]


def spell(f: Function, framework: str) -> str:
    kind, facts = f.kind.name, FACTS[f.kind.name]
    if framework == "engine" and isinstance(f, SmoothRelu):
        return f"engine.activations.{kind}"
    if framework == "engine":
        given = "".join(
            f", {name}={v}" for name, v in (("alpha", f.alpha), ("beta", f.beta)) if v is not None
        )
        return f"engine.Activation(engine.LSTMActivation.{kind}{given})"
    if kind in _WITH_PARAMETERS:
        return _WITH_PARAMETERS[kind][framework == "keras"].format(a=f.alpha, b=f.beta)
    return f"activations.{facts.keras}" if framework == "keras" else f"nn.{facts.pytorch}()"


def _roles(setup: Setup, framework: str) -> str:
    return "\n".join(f"{name} = {spell(getattr(setup, name), framework)}" for name in ("gate", "cell", "out"))


def _functions(shown: list[Function], framework: str) -> str:
    entries = "".join(f'    "{name_of(f)}": {spell(f, framework)},\n' for f in shown)
    return f"# The functions of the Curves tab, and their values at one input.\nfunctions = {{\n{entries}}}"


def _arrays(setup: Setup, make: str, reshape: str = "{}.reshape{}") -> str:
    """The input and the weights. `make` turns a list into the framework's array."""

    def line(name: str, values: Numbers, *shape: int) -> str:
        numbers = ", ".join(map(short_number, values))
        if len(numbers) > 60:
            numbers = f"\n{indent(fill(numbers, 84, break_on_hyphens=False), '    ')}\n"
        array = make.format(f"[{numbers}]")
        return f"{name} = {reshape.format(array, shape) if shape else array}"

    weights, units = setup.weights, setup.weights.units
    lines = [
        "# x is [time, batch, input]. The weights are in the order i, f, g, o.",
        line("x", setup.padded_x, -1, 1, 1),
        line("wx", weights.wx, 1, 4 * units),
        line("wr", weights.wr, units, 4 * units),
        line("bias", weights.bias),
        line("c0", (setup.c0,) * units, 1, units),
    ]
    if weights.peephole:
        lines.append(line("peephole", weights.peephole))
    return "\n".join(lines)


def _step(setup: Setup, split: str, clip: str) -> str:
    """One step, from `x_t`, `h` and `c`. `split` cuts an array into equal parts."""
    i, f, o = (f" + p_{name} * c" if setup.weights.peephole else "" for name in "ifo")
    lines = [f"i, f, g, o = {split.format('z', 4)}"]
    if setup.weights.peephole:
        lines.append(f"p_i, p_f, p_o = {split.format('peephole', 3)}")
    lines.append(f"c = gate(f{f}) * c + gate(i{i}) * cell(g)")
    if setup.cell_clip:
        lines.append(f"c = {clip}(c, {-setup.cell_clip}, {setup.cell_clip})")
    return "\n".join([*lines, f"h = gate(o{o}) * out(c)"])


def _extras(setup: Setup) -> list[str]:
    return ["peepholes"] * bool(setup.weights.peephole) + ["a cell clip"] * bool(setup.cell_clip)


def _ramp_note(functions: list[Function], name: str) -> list[str]:
    hard = any(f.kind.name == "HARD_SIGMOID" for f in functions)
    return [f"`{name}` has its slope fixed at 1/6, so the hard sigmoid is written out."] * hard


def _pytorch(setup: Setup, shown: list[Function], probe: float) -> Snippet:
    units = setup.weights.units
    roles: list[Function] = [setup.gate, setup.cell, setup.out]
    lacks = ["these activations"] * (roles != [SIGMOID, TANH, TANH]) + _extras(setup)
    if lacks:
        step = indent(_step(setup, "{}.chunk({}, dim=-1)", "torch.clamp"), "    ")
        run = f"""{_roles(setup, "pytorch")}

h, c = torch.zeros_like(c0), c0
for x_t in {f"x[:{setup.steps}]" if setup.use_lengths else "x"}:
    z = x_t @ wx + h @ wr + bias
{step}"""
    else:
        pack = f"x = nn.utils.rnn.pack_padded_sequence(x, lengths=[{setup.steps}])\n" * setup.use_lengths
        run = f"""lstm = nn.LSTM(input_size=1, hidden_size={units})
lstm.load_state_dict(
    {{"weight_ih_l0": wx.T, "weight_hh_l0": wr.T, "bias_ih_l0": bias, "bias_hh_l0": 0 * bias}}
)
{pack}_, (h, c) = lstm(x, (torch.zeros_like(c0)[None], c0[None]))"""
    code = f"""import torch
from torch import nn

{_arrays(setup, "torch.tensor({}, dtype=torch.float32)")}
c0.requires_grad_()

{run}

# Send a gradient of size 1 back from the last memory.
c.backward(torch.full_like(c, {units} ** -0.5))
print("h", h.tolist(), "c", c.tolist(), "gradient at the start", c0.grad.norm().item())

{_functions(shown, "pytorch")}
for name, function in functions.items():
    probe = torch.tensor({probe}, requires_grad=True)
    y = function(probe)
    y.backward()
    print(name, y.item(), "slope", probe.grad.item())"""
    notes = [f"`nn.LSTM` can't express {' or '.join(lacks)}, so the loop is written out."] * bool(lacks)
    if any(f.kind.name == "LEAKY_RELU" for f in roles + shown):
        notes.append("At exactly 0, PyTorch gives leaky ReLU the slope α. This page, like ND4J, gives it 1.")
    return Snippet("PyTorch", code, notes + _ramp_note(roles + shown, "nn.Hardsigmoid"))


def _keras(setup: Setup, shown: list[Function], probe: float) -> Snippet:
    units = setup.weights.units
    lacks = ["different cell and output activations"] * (setup.cell != setup.out) + _extras(setup)
    if lacks:
        step = indent(_step(setup, "ops.split({}, {}, axis=-1)", "ops.clip"), " " * 8)
        layer = f"""
class Cell(keras.layers.LSTMCell):
    def call(self, x_t, states, training=False):
        h, c = states
        z = ops.matmul(x_t, self.kernel) + ops.matmul(h, self.recurrent_kernel) + self.bias
{step}
        return h, [h, c]


lstm = keras.layers.RNN(Cell({units}), return_state=True)"""
    else:
        functions = "activation=cell, recurrent_activation=gate"
        layer = f"lstm = keras.layers.LSTM({units}, {functions}, return_state=True)"
    mask = f", mask=ops.arange(len(x))[None] < {setup.steps}" * setup.use_lengths
    code = f"""import keras
from keras import activations, ops

{_arrays(setup, 'ops.array({}, "float32")', "ops.reshape({}, {})")}

{_roles(setup, "keras")}

{layer}
lstm.build((1, None, 1))
lstm.set_weights([wx, wr, bias])
batch = ops.transpose(x, (1, 0, 2))  # Keras wants [batch, time, input]
_, h, c = lstm(batch, initial_state=[0 * c0, c0]{mask})
print("h", h, "c", c)

{_functions(shown, "keras")}
for name, function in functions.items():
    print(name, function(ops.array({probe})))"""
    notes = [f"`keras.layers.LSTM` can't express {' or '.join(lacks)}, so the cell is written out."] * bool(
        lacks
    )
    notes += _ramp_note([setup.gate, setup.cell, setup.out, *shown], "hard_sigmoid")
    return Snippet(
        "Keras", code, [*notes, "Keras leaves gradients to its backend, so this only runs forwards."]
    )


def _engine(setup: Setup, shown: list[Function], probe: float) -> Snippet:
    options = f", lengths=[{setup.steps}]" * setup.use_lengths
    options += ", peephole=peephole" * bool(setup.weights.peephole)
    options += f", cell_clip={setup.cell_clip}" * bool(setup.cell_clip)
    code = f"""import numpy as np
from looplab import engine

{_arrays(setup, "np.float32({})")}

{_roles(setup, "engine")}

trace = engine.lstm(x, wx, wr, bias, gate=gate, cell=cell, out=out, c0=c0{options})
h, c = trace.h_last, trace.c_last

# Send a gradient of size 1 back from the last memory.
gradients = engine.lstm_backward(trace, dc_last=np.full_like(c, {setup.weights.units} ** -0.5))
print("h", h, "c", c, "gradient at the start", np.linalg.norm(gradients.c0))

{_functions(shown, "engine")}
for name, function in functions.items():
    print(name, function({probe}), "slope", function.derivative({probe}))"""
    return Snippet("Loop Lab", code)
