import pytest
from hypothesis import given
from hypothesis import strategies as st

from looplab.engine import InputError
from looplab.lessons.kit.model.typed_numbers import TwoReadingsError, read_number, read_numbers


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((f"{dash}2", -2) for dash in "-−–—‑"),
        *[("1/2", 0.5), (" -3 / 4 ", -0.75), ("0.5,", 0.5), ("0,5", 0.5), ("0,250", 0.25), ("12,34", 12.34)],
        *[("1,2505", 1.2505), ("1.250", 1.25), ("1e−3", 0.001), ("2,5e-3", 0.0025), ("1,250,000", 1_250_000)],
        *[("1.250,5", 1250.5), ("1,250.5", 1250.5), ("1\u202f250", 1250), ("1.250.000", 1_250_000)],
    ],
)
def test_a_number_as_people_write_it(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize("text", ["1,250", "1.250", "1 250", "1250.0", "1250.000"])
def test_a_whole_number_has_only_one_reading(text):
    assert read_number(text, whole=True) == 1250


def test_a_comma_with_two_readings_gets_both():
    with pytest.raises(TwoReadingsError, match=r"could be 1250 or 1\.250"):
        read_number("1,250")


@pytest.mark.parametrize(
    "text", ["", "one", "nan", "inf", "1e999", "1/0", "1/2/3", "1,2,3", "2 3", "1,25.5", "5 ms"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="is not a number"):
        read_number(text)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        *[("2,3", (2, 3)), ("100,200", (100, 200)), ("[2 −1 0.5]", (2, -1, 0.5)), ("1, 2,", (1, 2))],
        *[("0,5; 1,25", (0.5, 1.25)), ("1;2", (1, 2)), ("1/2, –1", (0.5, -1)), ("1,2,3 4", (1, 2, 3, 4))],
        *[("", ()), ("100 200 0 0.05", (100, 200, 0, 0.05))],
    ],
)
def test_a_list(text, values):
    assert read_numbers(text) == values


@pytest.mark.parametrize(
    "text", ["0,5 0,7", "0,5, 1", "1,500", "1,05", "1,250; 2", "1 000, 2 000", "-2, 1\u202f024"]
)
def test_a_list_with_two_readings_is_refused(text):
    with pytest.raises(TwoReadingsError):
        read_numbers(text)


def test_in_a_list_of_whole_numbers_every_comma_separates():
    assert read_numbers("8,16, 1,500;7", whole=True) == (8, 16, 1, 500, 7)
    with pytest.raises(TwoReadingsError):
        read_numbers("512, 1,024", whole=True)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=5))
def test_what_python_prints_reads_back(values):
    assert read_numbers(str(values)) == tuple(values)
