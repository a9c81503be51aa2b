"""Finds the package's regular expressions, and looks for texts on which a function's time outgrows them."""

import ast
import importlib
import re
import signal
import time
from collections import defaultdict
from itertools import cycle
from pathlib import Path
from re import _parser

ROOT = Path(__file__).parent.parent
SCANS = {"search", "sub", "subn", "findall", "finditer", "split"}  # these try every starting place
METHODS = {"match", "fullmatch", *SCANS}
LETTERS = "a1 \t\n.,;-_\"'\\/?=([{<>*~`é中"
FACTOR = 8  # A text so many times as long takes 8 times as long in linear time, and 64 in quadratic.
MOST_GROWTH = 24
ENDLESS = 5  # seconds of CPU time, after which a call is taken to be exponential and is stopped


def expressions():
    """Each as (file, pattern, method). "findall" stands for every method that scans."""
    files = [file for folder in ("engine", "lessons") for file in sorted((ROOT / folder).rglob("*.py"))]
    nodes = {file: list(ast.walk(ast.parse(file.read_text(encoding="utf-8")))) for file in files}
    uses = {file: _uses(nodes[file]) for file in files}
    found = set()
    for file in files:
        calls = [each for each in nodes[file] if isinstance(each, ast.Call) and _called_on(each.func) == "re"]
        assignments = [each for each in nodes[file] if isinstance(each, ast.Assign)]
        named = {part: ast.unparse(each.targets[0]) for each in assignments for part in ast.walk(each.value)}
        compiled = {"re", *(named.get(call) for call in calls)}
        for call in (call for call in calls if call.func.attr in {"compile", *METHODS}):
            methods = {call.func.attr}
            if methods == {"compile"}:
                # The methods called on its name, here or elsewhere, or else on this file's variables.
                name = named.get(call, "")
                methods = (
                    uses[file][name]
                    or {method for other in files for method in uses[other][name]}
                    or {
                        method for each, used in uses[file].items() if each not in compiled for method in used
                    }
                    or {"search"}
                )
            path = file.relative_to(ROOT)
            names = vars(importlib.import_module(".".join(("looplab", *path.with_suffix("").parts))))
            flags = {each.attr for each in ast.walk(call) if _called_on(each) == "re" and each.attr.isupper()}
            for text in _values(call.args[0], names, cycle(',"x')):
                pattern = re.compile(text, sum(getattr(re, flag) for flag in flags))
                found |= {
                    (path.as_posix(), pattern, "findall" if each in SCANS else each) for each in methods
                }
    return sorted(found, key=str)


def _uses(nodes):
    """The methods of an expression that are called on each name. Strings have `split` too."""
    uses = defaultdict(set)
    for each in nodes:
        if isinstance(each, ast.Attribute) and each.attr in METHODS:
            name = _called_on(each).partition("[")[0].rpartition(".")[2]
            if each.attr != "split" or name.isupper():
                uses[name].add(each.attr)
        elif isinstance(each, ast.For):  # a loop over a collection of expressions
            methods = {part.attr for part in ast.walk(each) if isinstance(part, ast.Attribute)} & METHODS
            uses[ast.unparse(each.iter).removesuffix(".items()")] |= methods
    return uses


def _called_on(node):
    return ast.unparse(node.value) if isinstance(node, ast.Attribute) else None


def _values(node, names, stand_ins):
    """The texts that an argument may stand for. A sign stands in for whatever is known only in a call."""
    if isinstance(node, ast.IfExp):
        return _values(node.body, names, stand_ins) + _values(node.orelse, names, stand_ins)
    if isinstance(node, ast.JoinedStr):
        parts = [part.value if isinstance(part, ast.FormattedValue) else part for part in node.values]
        texts = {ast.unparse(part): None for part in parts}
        texts = {text: _values(ast.parse(text, mode="eval").body, names, stand_ins)[0] for text in texts}
        return ["".join(str(texts[ast.unparse(part)]) for part in parts)]
    try:
        return [eval(ast.unparse(node), dict(names))]
    except NameError:
        return [next(stand_ins)]


def near_misses(pattern, chance, count):
    """Texts as (start, part to repeat, end), cut at each place of `count` that the expression matches."""
    tree = _parser.parse(pattern.pattern, pattern.flags)
    for _ in range(count):
        text = _example(tree, chance) or "a"
        for start in range(len(text)):
            end = start + chance.choice([1, 1, 1, 2, 3, chance.randint(1, len(text))])
            ending = chance.choice(["", "\0", "\n\0", text[end:-1] + "\0", "a\n\0"])
            parts = text[:start], text[start:end], ending
            yield tuple(part.encode() if isinstance(pattern.pattern, bytes) else part for part in parts)


def _example(tree, chance):
    text = ""
    for kind, value in tree:
        match str(kind):
            case "LITERAL":
                text += chr(value)
            case "ANY" | "NOT_LITERAL":
                text += chance.choice(LETTERS)
            case "IN":
                text += (
                    chance.choice(LETTERS)
                    if str(value[0][0]) == "NEGATE"
                    else _example([chance.choice(value)], chance)
                )
            case "RANGE":
                text += chr(chance.choice(value))
            case "CATEGORY":
                usual = {"CATEGORY_DIGIT": "1", "CATEGORY_SPACE": " \t\n", "CATEGORY_WORD": "a1_"}
                text += chance.choice(usual.get(str(value), LETTERS))
            case "BRANCH":
                text += _example(chance.choice(value[1]), chance)
            case "SUBPATTERN" | "ASSERT":
                text += _example(value[-1], chance)
            case "ATOMIC_GROUP":
                text += _example(value, chance)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                times = chance.randint(value[0], min(value[1], value[0] + 2))
                text += "".join(_example(value[2], chance) for _ in range(times))
    return text


def seconds(function, shape, length, tries=1):
    """The least CPU time of this thread, which other work on the machine hardly changes."""
    start, part, end = shape
    text, times = start + part * max(length // len(part), 1) + end, []

    def give_up(*_):
        raise TimeoutError(shape)

    handler = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, ENDLESS)
    try:
        for _ in range(tries):
            before = time.thread_time()
            function(text)
            times.append(time.thread_time() - before)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
    return max(min(times), 1e-7)


def outgrows(function, shape, length):
    """Whether its time grows much faster than the text, each of three times that it is measured."""
    return all(
        seconds(function, shape, FACTOR * length, tries) > MOST_GROWTH * seconds(function, shape, length, 3)
        for tries in (1, 2, 3)
    )


def slow_shape(function, shapes):
    """A shape on which the function is not linear, or None. Short texts go first, to save time."""
    shapes = sorted(set(shapes))
    try:
        for length in 40, 500:
            slowest = sorted(shapes, key=lambda shape: -seconds(function, shape, length))[:6]
            if found := next((shape for shape in slowest if outgrows(function, shape, length)), None):
                return found
    except TimeoutError as error:
        return error.args[0]
    return None
