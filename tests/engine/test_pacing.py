import pytest

from looplab.engine import InputError, TimeMode, sleep_ms


@pytest.mark.parametrize(
    ("mode", "timer", "elapsed", "sleep"),
    [
        (TimeMode.SIMPLE, 500, 35, 500),
        (TimeMode.SIMPLE, 500, None, 500),
        (TimeMode.ADDITIVE, 500, 35, 465),  # the example in Deeplearning4j's Javadoc
        (TimeMode.ADDITIVE, 500, None, 500),
        (TimeMode.ADDITIVE, 500, 700, 0),
        (TimeMode.ADDITIVE, 0, None, 0),
        ("ADDITIVE", 500, 0, 500),
    ],
)
def test_sleep(mode, timer, elapsed, sleep):
    assert sleep_ms(mode, timer, elapsed) == sleep


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("FAST", 1, 1), "mode must be a TimeMode: SIMPLE, ADDITIVE; got 'FAST'"),
        ((TimeMode.SIMPLE, -1, 1), "timer_ms must be finite and at least 0; got -1"),
        ((TimeMode.SIMPLE, 1, float("nan")), "elapsed_ms .* got nan"),
        ((TimeMode.SIMPLE, "1", 1), "timer_ms must be a single number"),
        ((TimeMode.SIMPLE, 10**400, 1), "timer_ms"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        sleep_ms(*arguments)
