"""What a release exported stays, with its arguments and their defaults. Add to engine.json; never take."""

import enum
import inspect
import json
from functools import reduce
from pathlib import Path

import pytest

from looplab import engine

RELEASED = json.loads(Path(__file__).with_name("engine.json").read_text())


def written(parameter):
    """As in engine.json: a star for keyword-only, the name, and the default."""
    name = "*" * (parameter.kind == parameter.KEYWORD_ONLY) + parameter.name
    if parameter.default is parameter.empty:
        return name
    plain = isinstance(parameter.default, bool | int | float | str | tuple | enum.Enum | None)
    return f"{name}={repr(parameter.default) if plain else '(an object)'}"


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_a_released_call_still_works(name):
    released = RELEASED["signatures"][name]
    now = inspect.signature(reduce(getattr, name.split("."), engine)).parameters.values()
    kept = [written(each) for each in now if written(each) in released]
    assert kept == released
    added = [each for each in now if written(each) not in released]
    assert all(each.default is not each.empty for each in added)
    by_place = [text for text in released if not text.startswith("*") and text != "design"]
    assert [written(each) for each in now][: len(by_place)] == by_place


@pytest.mark.parametrize("name", RELEASED["members"])
def test_an_enum_keeps_its_members(name):
    now = {key: member.value for key, member in getattr(engine, name).__members__.items()}
    assert RELEASED["members"][name].items() <= now.items()


def test_every_export_is_recorded():
    recorded = {name.split(".")[0] for names in RELEASED.values() for name in names}
    assert set(engine.__all__) == recorded | {"InputError"}
    assert issubclass(engine.InputError, ValueError)
