"""Reading a formula into a tree, with one method for each level of precedence.

Whatever has two readings is refused, with advice: 1/2x, e^2x, and two values with only a space between
them. An address turns + into a space, so reading "x^2 y^2" as a product would change a link's loss.
"""

import math
from functools import reduce
from typing import NoReturn

from looplab.lessons.adam.model.typed.tokens import FUNCTIONS, WEIGHTS, Token, refuse_at, tokens
from looplab.lessons.adam.model.typed.tree import CONSTANTS, Node, constant_value, number

LONGEST = 200  # characters
DEEPEST = 12  # brackets, signs and powers inside one another
LARGEST_EXPONENT = 100

_STARTS_A_VALUE = {"number", "(", "|", *FUNCTIONS, *WEIGHTS, *CONSTANTS}
_CLOSES = {"(": ")", "[": "]", "{": "}", "|": "|"}


def parse(text: str) -> tuple[Node, tuple[str, str]]:
    """The tree, and the names that the text uses for the two weights. Raises `FormulaError`."""
    if len(text) > LONGEST:
        refuse_at(text, LONGEST, f"a formula may have at most {LONGEST} characters.")
    reader = _Reader(text)
    tree = reader.sum()
    if reader.next.kind != "end":
        advice = "Write decimals with a point." if reader.next.kind == "," else "No bracket is open."
        reader.refuse(f"this sign does not belong here. {advice}")
    if not tree.axes:
        refuse_at(text, 0, "a loss must depend on x or y.")
    weights = [token for token in reader.tokens if token.kind in WEIGHTS]
    numbered = weights[0].kind.startswith("w")
    for token in weights:
        if token.kind.startswith("w") != numbered:
            refuse_at(text, token.place, "use either x and y, or w1 and w2.")
    return tree, ("w₁", "w₂") if numbered else ("x", "y")


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, list(tokens(text))
        self.position, self.depth = 0, 0
        self.open = [""]  # the brackets and bars that are not yet closed

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def refuse(self, why: str) -> NoReturn:
        refuse_at(self.text, self.next.place, why)

    def sum(self) -> Node:
        node = self.product()
        while self.next.kind in ("+", "-"):
            sign = self.take()
            node = self.join(sign.kind, sign, node, self.product())
        return node

    def product(self) -> Node:
        node, last = self.signed(), "*"
        while self.next.kind in ("*", "/") or self.value_follows():
            sign = self.next
            if not self.value_follows():
                last = self.take().kind
            elif last == "/":
                self.refuse("this could be above or below the line. Write (1/2)*x or 1/(2*x).")
            node = self.join(last, sign, node, self.signed())
        return node

    def value_follows(self) -> bool:
        """Whether a value comes next with no sign before it, as in 10y."""
        if self.next.kind not in _STARTS_A_VALUE or self.next.kind == self.open[-1] == "|":
            return False
        if self.text[self.next.place - 1].isspace():
            self.refuse("a sign such as + or * is missing. In an address, write + as %2B.")
        if self.next.kind == "number":
            self.refuse("a sign such as * or ^ is missing before this number.")
        return True

    def signed(self) -> Node:
        """Every way of nesting passes through here, so this is where depth is counted."""
        if self.depth > DEEPEST:
            self.refuse(f"at most {DEEPEST} brackets, signs and powers may be inside one another.")
        self.depth += 1
        if self.next.kind in ("+", "-"):
            sign, node = self.take(), self.signed()
            node = Node("negative", (node,)) if sign.kind == "-" else node
        else:
            node = self.power()
        self.depth -= 1
        return node

    def power(self) -> Node:
        node = self.value()
        if self.next.kind == "raised":
            raised = self.take()
            size = number(abs(raised.value))
            node = self.join("^", raised, node, Node("negative", (size,)) if raised.value < 0 else size)
        if self.next.kind == "^":
            sign, exponent = self.take(), self.signed()
            bare = self.tokens[self.position - 1].kind != ")"
            if bare and (exponent.axes or not node.axes) and self.value_follows():
                self.refuse("this could be inside or outside the exponent. Write e^(2*x) or e^2*x.")
            node = self.join("^", sign, node, exponent)
        if self.next.kind == "raised":
            self.refuse("put brackets around the power that comes before this one.")
        return node

    def value(self) -> Node:
        if self.next.kind not in _STARTS_A_VALUE:
            self.refuse("a number, a weight or an opening bracket is missing.")
        if self.next.kind == "(":
            return self.enclosed(most=1)[0]
        if self.next.kind == "|":
            return self.join("abs", self.next, *self.enclosed(most=1))
        token = self.take()
        if token.kind not in FUNCTIONS:
            return Node(WEIGHTS.get(token.kind, token.kind), value=token.value)
        if self.next.kind != "(":
            self.refuse(f"{token.kind} needs a bracket straight after it, as in {token.kind}(x).")
        if token.kind not in ("min", "max"):
            return self.join(token.kind, token, *self.enclosed(most=1))
        parts = self.enclosed(most=DEEPEST)
        if len(parts) == 1:
            refuse_at(self.text, token.place, f"{token.kind} needs two values, as in {token.kind}(x, 0).")
        return reduce(lambda left, right: self.join(token.kind, token, left, right), parts)

    def enclosed(self, most: int) -> list[Node]:
        """Up to `most` values between brackets or bars, with commas between them."""
        self.open.append(self.text[self.take().place])
        parts = [self.sum()]
        while self.next.kind == "," and len(parts) < most:
            self.take()
            parts.append(self.sum())
        closing = _CLOSES[self.open.pop()]
        if not self.text.startswith(closing, self.next.place):
            self.refuse(f"a closing {closing} is missing.")
        self.take()
        return parts

    def join(self, kind: str, token: Token, *parts: Node) -> Node:
        """A new node. Its constant parts are tried in floats, so that a hopeless one is refused here."""
        node, last = Node(kind, parts), None if parts[-1].axes else constant_value(parts[-1])
        if kind == "^" and last is not None and abs(last) > LARGEST_EXPONENT:
            limits = f"from −{LARGEST_EXPONENT} to {LARGEST_EXPONENT}"
            refuse_at(self.text, token.place, f"an exponent must be {limits}.")
        if kind == "/" and last == 0:
            refuse_at(self.text, token.place, "this divides by 0.")
        if not node.axes and not math.isfinite(constant_value(node)):
            refuse_at(self.text, token.place, "this part is too large, or is not a real number.")
        return node
