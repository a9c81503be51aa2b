"""Writes calls and values into the Python snippets."""


def call(function: str, *first: str, **arguments: object) -> str:
    """A call, on several lines if it is long. Arguments that are None are left out."""
    parts = [*first, *(f"{name}={literal(value)}" for name, value in arguments.items() if value is not None)]
    if len(function) + sum(map(len, parts)) < 80:
        return f"{function}({', '.join(parts)})"
    return function + "(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def literal(value: object) -> str:
    return repr(float(f"{value:.12g}")) if isinstance(value, float) else repr(value).replace("'", '"')
