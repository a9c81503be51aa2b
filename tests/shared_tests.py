"""Finds the tests that every lesson shares: those that read the list of lessons, also through a function.

As a pytest plugin, it keeps just those tests. Of one that has a case for each lesson, view or step, it keeps
the cases of the lesson that `--lesson` names.
"""

import ast
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent


def reads_the_list(node, names):
    """Whether it uses the course, the menu, or one of `names`."""
    nodes = list(ast.walk(node))
    # `COURSE["adam"]` and `path in MENU` are about one lesson.
    about_one = [each.value for each in nodes if isinstance(each, ast.Subscript)]
    tests = [each for each in nodes if isinstance(each, ast.Compare) and isinstance(each.ops[0], ast.In)]
    about_one += [each.comparators[0] for each in tests]
    wholes = {getattr(each, "id", getattr(each, "attr", "")) for each in nodes if each not in about_one}
    used = {each.id for each in nodes if isinstance(each, ast.Name)}
    return bool(wholes & {"COURSE", "MENU"} or used & names)


@cache
def statements_of(file):
    return ast.parse(file.read_text(encoding="utf-8")).body if file.is_file() else []


@cache
def readers_in(file):
    """The names in a module whose values depend on the list of lessons."""
    names, count = set(), -1
    while len(names) > count:  # a function may call one that is defined below it
        count = len(names)
        for statement in statements_of(file):
            match statement:
                case ast.ImportFrom(module=module) if not module.startswith("looplab"):
                    source = ROOT / module.replace(".", "/")
                    for each in statement.names:
                        from_module = each.name in readers_in(source.with_suffix(".py"))
                        if from_module or readers_in(source / f"{each.name}.py"):
                            names.add(each.asname or each.name)
                case ast.FunctionDef(name=name) if reads_the_list(statement, names):
                    names.add(name)
                case ast.Assign(targets=[ast.Name(id=name)]) if reads_the_list(statement, names):
                    names.add(name)
    return names


def shared_in(file):
    """The shared tests of a file. For each, whether its cases come from the list of lessons."""
    names = readers_in(file)
    return {
        each.name: any(reads_the_list(decorator, names) for decorator in each.decorator_list)
        for each in statements_of(file)
        if isinstance(each, ast.FunctionDef) and each.name.startswith("test_") and each.name in names
    }


def pytest_addoption(parser):
    parser.addoption("--lesson", help="the path of the lesson whose cases are kept")


def pytest_ignore_collect(collection_path):
    return True if collection_path.suffix == ".py" and not shared_in(collection_path) else None


def pytest_collection_modifyitems(config, items):
    lesson = config.getoption("--lesson")

    def is_kept(item):
        shared = shared_in(item.path)
        if not shared.get(item.originalname):
            return item.originalname in shared
        given = [getattr(value, "path", value) for value in item.callspec.params.values()]
        return any(isinstance(text, str) and re.match(rf"/?{lesson}\b", text) for text in given)

    items[:] = filter(is_kept, items)
