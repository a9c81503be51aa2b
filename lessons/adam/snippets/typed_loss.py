"""A typed loss as code for numpy, PyTorch and DJL. It is written from the tree, never from the typed text."""

from looplab.lessons.adam.model.typed.formula import Formula
from looplab.lessons.adam.model.typed.tree import Node, constant_value, number
from looplab.lessons.adam.model.typed.writing import python

_OF_ONE = ("exp", "log", "sqrt", "abs", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sign")
_OF_TWO = {"min": "minimum", "max": "maximum"}
_JAVA = {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow", "negative": "neg", **_OF_TWO}


def _spelling(module: str) -> dict[str, str]:
    one = {name: f"{module}.{name}({{}})" for name in _OF_ONE}
    two = {kind: f"{module}.{name}({{}}, {{}})" for kind, name in _OF_TWO.items()}
    return one | two | {"atan": f"{module}.arctan({{}})", "pi": "np.pi", "e": "np.e"}


_NUMPY = _spelling("np") | {"sigmoid": "(1 / (1 + np.exp(-({}))))", "relu": "np.maximum({}, 0)"}
_TORCH = _spelling("torch") | {
    "sigmoid": "torch.sigmoid({})",
    "relu": "torch.relu({})",
    "tensor": "x.new_tensor({})",
}


def names_note(formula: Formula) -> list[str]:
    """The code always has two weights, x and y. This says which is which, unless that is plain."""
    pairs = [("xy"[axis], formula.names[axis]) for axis in formula.axes]
    renamed = " and ".join(f"`{ours}` stands for your {theirs}" for ours, theirs in pairs if ours != theirs)
    unused = [name for axis, name in enumerate("xy") if axis not in formula.axes]
    return [f"In this code, {renamed}."] * bool(renamed) + [
        f"The loss does not use the code's weight `{name}`, so its result means nothing." for name in unused
    ]


def numpy_gradient(formula: Formula) -> str:
    """Statements that leave the exact gradient in g."""
    along_x, along_y = (python(slope, _NUMPY) for slope in formula.gradient)
    return (
        f"# The loss is {python(formula.tree, _NUMPY)}\n"
        f"x, y = np.float64(x), np.float64(y)\ng = [{along_x}, {along_y}]"
    )


def _with_tensors(node: Node) -> Node:
    """PyTorch's functions refuse plain numbers."""
    parts = node.parts
    if node.kind in _TORCH:
        parts = tuple(
            part if part.axes else Node("tensor", (number(constant_value(part)),)) for part in node.parts
        )
    return node._replace(
        parts=tuple(part if part.kind == "tensor" else _with_tensors(part) for part in parts)
    )


def torch_loss(formula: Formula) -> str:
    """The function `loss`, for autograd."""
    unused = "".join(f" + 0 * {name}" for axis, name in enumerate("xy") if axis not in formula.axes)
    why = "  # the 0 gives the unused weight a gradient" * bool(unused)
    return f"\ndef loss(x, y):\n    return {python(_with_tensors(formula.tree), _TORCH)}{unused}{why}\n"


def _java(node: Node) -> str:
    if not node.axes:
        return f"number.apply({constant_value(node)!r})"
    parts, method = [_java(part) for part in node.parts], _JAVA.get(node.kind, node.kind)
    if not parts:
        return node.kind
    if node.kind in ("sigmoid", "relu"):
        return f"Activation.{node.kind}({parts[0]})"
    return f"{parts[0]}.{method}({', '.join(parts[1:])})"


def djl_loss(formula: Formula) -> str:
    """The function `loss`, for a GradientCollector."""
    return f"""BinaryOperator<NDArray> loss = (x, y) -> {{
    // DJL's PyTorch engine can free a plain number before the backward pass reads it, so each is an array.
    DoubleFunction<NDArray> number = value -> x.onesLike().mul(value);
    return {_java(formula.tree)};
}};"""
