"""The LSTM as ND4J code, and where ND4J's Java wrapper would not reproduce it."""

from looplab.engine import Activation, LSTMActivation
from looplab.lessons.activations.model.cells import Numbers, Setup
from looplab.lessons.activations.views.catalogue import nd4j_name
from looplab.lessons.kit.declare.controls import short_number
from looplab.lessons.kit.declare.lesson import Snippet

_HARD = Activation(LSTMActivation.HARD_SIGMOID)


def _parameters(f: Activation) -> list[float]:
    """The α and β that ND4J's op reads for f."""
    given = [] if f.kind is _HARD.kind else [f.alpha, f.beta]
    return [value for value in given if value is not None]


def _fixed_ramp(setup: Setup) -> str:
    changed = any(f.kind is _HARD.kind and f != _HARD for f in (setup.gate, setup.cell, setup.out))
    return "ND4J can't express this hard sigmoid: it fixes α at 0.2 and β at 0.5." if changed else ""


def _wrapper_note(setup: Setup) -> str:
    """What would differ through `LSTMLayerConfig`, ND4J's documented way in."""
    faults = []
    if setup.cell.kind is not setup.out.kind:
        faults.append("swaps the cell and output activations")
    if any(map(_parameters, (setup.gate, setup.cell, setup.out))):
        faults.append("passes on no α or β")
    return f"`LSTMLayer` would not run these settings: it {' and '.join(faults)}." if faults else ""


def _array(name: str, values: Numbers, *shape: int) -> str:
    numbers = [f"{short_number(value)}f" for value in values]
    rows = ",\n        ".join(", ".join(numbers[k : k + 8]) for k in range(0, len(numbers), 8))
    return f"INDArray {name} = Nd4j.createFromArray({rows}).reshape({', '.join(map(str, shape))});"


def java(setup: Setup) -> Snippet:
    weights, units = setup.weights, setup.weights.units
    roles = setup.gate, setup.cell, setup.out
    x = setup.padded_x
    # In the order in which the op takes them.
    inputs = {
        "x": _array("x", x, len(x), 1, 1),
        "wx": _array("wx", weights.wx, 1, 4 * units),
        "wr": _array("wr", weights.wr, units, 4 * units),
        "bias": _array("bias", weights.bias, 4 * units),
        "lengths": _array("lengths", (setup.steps,), 1) if setup.use_lengths else "",
        "c0": _array("c0", (setup.c0,) * units, 1, units),
        "peephole": _array("peephole", weights.peephole, 3 * units) if weights.peephole else "",
    }
    inputs = {name: line for name, line in inputs.items() if line}
    numbers = [setup.cell_clip or 0, *(value for f in roles for value in _parameters(f))]
    kinds = ",\n                ".join(f"LSTMActivations.{nd4j_name(f.kind)}.ordinal()" for f in roles)
    has = ", ".join(str(name in inputs).lower() for name in ("bias", "lengths", "h0", "c0", "peephole"))
    arrays = "\n".join(inputs.values())
    code = f"""import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.config.LSTMActivations;
import org.nd4j.linalg.factory.Nd4j;

// x is [time, batch, input]. The weights are in the order i, f, g, o.
{arrays}

INDArray[] last = Nd4j.exec(DynamicCustomOp.builder("lstmLayer")
        .addInputs({", ".join(inputs)})
        // Time first, forwards; then the gate, cell and output activations.
        .addIntegerArguments(0, 0,
                {kinds})
        // The cell clip (0 is off), then each activation's alpha and beta.
        .addFloatingPointArguments({", ".join(repr(float(number)) for number in numbers)})
        // Given: bias, lengths, h0, c0, peepholes. Wanted: every h, the last h, the last c.
        .addBooleanArguments({has}, false, true, true)
        .build());
System.out.println("h " + last[0] + ", c " + last[1]);"""
    notes = [
        "This calls ND4J's op itself. The Java class `LSTMLayer` swaps the cell and output activations, and "
        "has no way to pass α or β. `LSTMActivations` exist only inside this op, so the functions of the "
        "Curves tab are left out.",
        _wrapper_note(setup),
        _fixed_ramp(setup),
    ]
    return Snippet("Deeplearning4j", code, [note for note in notes if note])
