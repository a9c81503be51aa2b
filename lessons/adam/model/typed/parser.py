"""Reading a formula into a tree, with one method for each level of precedence.

Whatever has two readings is refused, with both: 1/2x, e^2x, sin x^2. A space between two values multiplies
only in the box, where `with_signs` writes the * in. An address turns + into a space, so reading "x^2 y^2"
as a product there would change a link's loss.
"""

import math
import re
from functools import reduce
from typing import NoReturn

from looplab.lessons.adam.model.typed import names
from looplab.lessons.adam.model.typed.tokens import FUNCTIONS, Token, refuse_at
from looplab.lessons.adam.model.typed.tree import CONSTANTS, Node, constant_value, number

LONGEST = 200  # characters
DEEPEST = 12  # brackets, signs and powers inside one another
LARGEST_EXPONENT = 100

_NAMES = {"weight", *CONSTANTS}
_STARTS_A_VALUE = {"number", "(", "|", "frac", *FUNCTIONS, *_NAMES}
_PLAIN_FRACTION = re.compile(r"\\[dt]?frac(?:[0-9]{2}|\{[0-9]+\}\{[0-9]+\})")
_CLOSES = {"(": ")", "[": "]", "{": "}", "|": "|"}


def parse(text: str) -> tuple[Node, tuple[str, str]]:
    """The tree, and the names that the text uses for the two weights. Raises `FormulaError`."""
    reader = _Reader(text, spaces_multiply=False)
    return reader.whole(), reader.names


def with_signs(text: str) -> str:
    """The text with a * for each space that multiplies, which makes it safe in a link."""
    if not text.strip():
        return text
    reader = _Reader(text, spaces_multiply=True)
    reader.whole()
    for start, stop in sorted(reader.gaps, reverse=True):
        text = f"{text[:start]}*{text[stop:]}"
    return text


class _Reader:
    def __init__(self, text: str, spaces_multiply: bool) -> None:
        if len(text) > LONGEST:
            refuse_at(text, LONGEST, f"a formula may have at most {LONGEST} characters.")
        self.text, self.spaces_multiply = text, spaces_multiply
        self.tokens, self.names = names.read(text)
        self.position, self.depth = 0, 0
        self.open = [""]  # the kinds of the brackets and bars that are not yet closed
        self.gaps: set[tuple[int, int]] = set()  # where a space multiplies

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    @property
    def last(self) -> Token:
        return self.tokens[self.position - 1]

    @property
    def spaced(self) -> bool:
        return any(map(str.isspace, self.text[self.last.end : self.next.offset]))

    def ahead(self, count: int) -> Token:
        return self.tokens[min(self.position + count, len(self.tokens) - 1)]

    def take(self) -> Token:
        self.position += 1
        return self.last

    def since(self, token: Token) -> str:
        """The text from this token to the last one taken."""
        return self.text[token.offset : self.last.end]

    def refuse(self, why: str) -> NoReturn:
        refuse_at(self.text, self.next.offset, why)

    def refuse_both(self, doubt: str, one: tuple[str, str], other: tuple[str, str]) -> NoReturn:
        """Refuse what comes next. Each reading is given as the text before it and the text after it."""
        first = self.next
        if first.kind in _STARTS_A_VALUE or self.take().kind != "raised":
            self.signed()
        rest = "*" * (first.kind in _STARTS_A_VALUE) + self.since(first)
        advice = f"Write {rest.join(one)} or {rest.join(other)}."
        refuse_at(self.text, first.offset, f"this could be {doubt}. {advice}")

    def whole(self) -> Node:
        tree = self.sum()
        if self.next.kind != "end":
            advice = "Write decimals with a point." if self.next.kind == "," else "No bracket is open."
            self.refuse(f"this sign does not belong here. {advice}")
        if not tree.axes:
            refuse_at(self.text, 0, "a loss must depend on a weight, such as x.")
        return tree

    def sum(self) -> Node:
        node = self.product()
        while self.next.kind in ("+", "-"):
            sign = self.take()
            node = self.join(sign.kind, sign, node, self.product())
        return node

    def product(self) -> Node:
        first = factor = self.next
        node, kind = self.signed(), "*"
        while self.next.kind in ("*", "/") or self.value_follows():
            sign = self.next
            if sign.kind in ("*", "/"):
                kind = self.take().kind
            elif kind == "/":
                below = f"{self.text[first.offset : factor.offset]}({self.since(factor)}"
                self.refuse_both("above or below the line", (f"({self.since(first)})", ""), (below, ")"))
            factor = self.next
            node = self.join(kind, sign, node, self.signed())
        return node

    def value_starts(self) -> bool:
        return self.next.kind in _STARTS_A_VALUE and not self.next.kind == self.open[-1] == "|"

    def value_follows(self) -> bool:
        """Whether a value comes next with no sign before it, as in 10y."""
        if not self.value_starts():
            return False
        if self.spaced and not self.spaces_multiply:
            self.refuse("a sign such as + or * is missing. In an address, write + as %2B.")
        after_a_factor = self.last.kind != "number" or self.tokens[self.position - 2].kind == "^"
        if self.next.kind == "number" and not (self.spaced and after_a_factor):
            self.refuse("a sign such as * or ^ is missing before this number.")
        if not after_a_factor and _PLAIN_FRACTION.match(self.text, self.next.offset):
            self.refuse("this could be a mixed number or a product. Write + or * before the fraction.")
        if self.index_follows():
            self.refuse("this could be an index or a factor. Write an index as in x[0], or a product with *.")
        if self.spaced:
            self.gaps.add((self.last.end, self.next.offset))
        return True

    def index_follows(self) -> bool:
        """Whether brackets follow that code would take for an index, as in x[i], x[-1] and x[0][1]."""
        if self.next.kind != "(" or self.next.name == "|" or self.last.kind == "number":
            return False
        signed = self.ahead(1).kind == "-"
        inside, is_alone = self.ahead(1 + signed), self.ahead(2 + signed).kind == ")"
        if self.next.name == "[":
            return is_alone or inside.name in ("i", "j", "k")
        is_a_digit = inside.kind == "number" and inside.end - inside.offset == 1 and not signed
        return self.last.kind == "weight" and is_alone and is_a_digit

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
        base, node = self.next, self.value()
        if self.next.kind == "raised":
            raised = self.take()
            size = number(abs(raised.value))
            node = self.join("^", raised, node, Node("negative", (size,)) if raised.value < 0 else size)
        if self.next.kind == "^":
            sign, first = self.take(), self.next
            if "T" in (first.name, self.ahead(first.kind == "(").name):
                self.refuse("this could be a transpose or a power. Write the sum out, or rename T.")
            exponent = self.signed()
            # x^2y is clear, and so is e^x y. But e^xy and e^2 x are not.
            is_clear = self.last.kind == ")" or (self.spaced if exponent.axes else node.axes)
            if not is_clear and self.value_follows():
                inside = f"{self.text[base.offset : first.offset]}({self.since(first)}"
                self.refuse_both("inside or outside the exponent", (inside, ")"), (self.since(base), ""))
            node = self.join("^", sign, node, exponent)
        if self.next.kind == "raised":
            self.refuse("put brackets around the power that comes before this one.")
        return node

    def value(self) -> Node:
        if self.next.kind not in _STARTS_A_VALUE:
            self.refuse("a number, a weight or an opening bracket is missing.")
        if self.next.name == "|":
            return self.join("abs", self.next, *self.enclosed(most=1))
        if self.next.kind == "(":
            return self.enclosed(most=1)[0]
        token = self.take()
        if token.kind == "weight":
            return Node("xy"[self.names.index(token.name)])
        if token.kind == "frac":
            return self.fraction(token)
        return self.call(token) if token.kind in FUNCTIONS else Node(token.kind, value=token.value)

    def fraction(self, token: Token) -> Node:
        r"""LaTeX's \frac{a}{b}. A part that is one digit needs no braces, as in \frac12."""
        parts: list[Node] = []
        while len(parts) < 2:
            typed = self.text[self.next.offset : self.next.end]
            if self.next.name == "{":
                parts += self.enclosed(most=1)
            elif self.next.kind == "number" and typed.isdecimal() and len(parts) + len(typed) <= 2:
                self.take()
                parts += [number(float(digit)) for digit in typed]
            else:
                self.refuse(r"a fraction needs two parts in braces, as in \frac{x}{2}.")
        return self.join("/", token, *parts)

    def call(self, token: Token) -> Node:
        kind, exponent = token.kind, self.exponent_of(token)
        takes_more = kind in ("min", "max", "pow")
        if kind == "sqrt" and self.next.name == "[" and self.ahead(3).name == "{":
            self.refuse("write this root as a power, as in x^(1/3).")
        if self.next.name == "|":
            parts = [self.value()]
        elif self.next.kind == "(":
            parts = self.enclosed(most=2 if kind == "pow" else DEEPEST if takes_more else 1)
        else:
            parts = [] if takes_more else [self.argument(token)]
        if takes_more and len(parts) < 2:
            refuse_at(self.text, token.offset, f"{kind} needs two values, as in {kind}(x, 2).")
        node = self.applied(token, parts)
        return self.join("^", token, node, number(exponent)) if exponent else node

    def exponent_of(self, function: Token) -> float:
        """The 2 in sin²x or sin^2(x), and 0 if there is none."""
        sign = self.next
        if sign.kind not in ("^", "raised"):
            return 0.0
        self.take()
        if sign.kind == "raised":
            exponent = sign.value
        elif self.next.kind == "number":
            exponent = self.take().value
        else:
            inside = self.enclosed(most=1)[0] if self.next.kind == "(" else number(0.0)
            exponent = inside.value if inside.kind == "number" else 0.0
        if exponent <= 0:
            advice = f"Write a power as in {function.kind}(x)^-1, or write the inverse function out."
            refuse_at(self.text, sign.offset, f"this could be a power or the inverse function. {advice}")
        return exponent

    def argument(self, function: Token) -> Node:
        """What a function without brackets takes: a number, names or both, as in sin x and cos 2πx."""
        name, first, is_a_root = self.since(function), self.next, function.kind == "sqrt"
        if first.kind not in ("number", *_NAMES):
            self.refuse(f"{function.kind} needs a bracket straight after it, as in {function.kind}(x).")
        if first.kind == "number" and first.offset == function.end and not is_a_root:
            other = f"log_{first.value:g}(x)" if function.kind == "log" else f"{name}(x)^{first.value:g}"
            self.refuse(f"this number has two readings. Write {name}({first.value:g}*x) or {other}.")
        node = self.value()
        while self.next.kind in _NAMES and not self.spaced and not is_a_root:
            node = self.join("*", self.next, node, self.value())
        # The next function ends it, as in sin x cos y.
        ends = self.ahead(self.next.kind in ("*", "/")).kind in FUNCTIONS
        if not ends and (self.next.kind in ("*", "/", "^", "raised") or self.value_starts()):
            opened = f"{name}({self.since(first)}"
            self.refuse_both(f"inside or outside {function.kind}", (opened, ")"), (f"{opened})", ""))
        return node

    def applied(self, token: Token, parts: list[Node]) -> Node:
        """A function of its parts. Those that a tree lacks are written with those that it has."""
        match token.kind:
            case "min" | "max":
                return reduce(lambda left, right: self.join(token.kind, token, left, right), parts)
            case "pow" | "square":
                return self.join("^", token, *[*parts, number(2.0)][:2])
            case "softplus":
                return self.join("log", token, Node("+", (number(1.0), self.join("exp", token, *parts))))
            case "log" if token.value:
                return Node("/", (self.join("log", token, *parts), Node("log", (number(token.value),))))
        return self.join(token.kind, token, *parts)

    def enclosed(self, most: int) -> list[Node]:
        """Up to `most` values between brackets or bars, with commas between them."""
        opening = self.take()
        self.open.append(opening.kind)
        parts = [self.sum()]
        while self.next.kind == "," and len(parts) < most:
            self.take()
            parts.append(self.sum())
        self.open.pop()
        if self.next.name != _CLOSES[opening.name] or self.next.kind == "(":
            self.refuse(f"a closing {_CLOSES[opening.name]} is missing.")
        self.take()
        return parts

    def join(self, kind: str, token: Token, *parts: Node) -> Node:
        """A new node. Its constant parts are tried in floats, so that a hopeless one is refused here."""
        node, last = Node(kind, parts), None if parts[-1].axes else constant_value(parts[-1])
        if kind == "^" and last is not None and abs(last) > LARGEST_EXPONENT:
            limits = f"from −{LARGEST_EXPONENT} to {LARGEST_EXPONENT}"
            refuse_at(self.text, token.offset, f"an exponent must be {limits}.")
        if kind == "/" and last == 0:
            refuse_at(self.text, token.offset, "this divides by 0.")
        if not node.axes and not math.isfinite(constant_value(node)):
            refuse_at(self.text, token.offset, "this part is too large, or is not a real number.")
        return node
