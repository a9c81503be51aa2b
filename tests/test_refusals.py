import pytest
from hypothesis import given
from hypothesis import strategies as st

from looplab.engine import InputError
from tests.refusals import may_refuse


def refusing_below(least):
    @may_refuse(at_most=0.5)
    @given(st.integers(0, 9))
    def check(digit):
        if digit < least:
            raise InputError("Too small.")

    return check


def test_a_property_test_fails_if_too_many_of_its_examples_are_refused():
    refusing_below(5)()
    with pytest.raises(AssertionError, match="6 of 10 were refused"):
        refusing_below(6)()
