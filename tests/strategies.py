"""Hypothesis strategies that cover a control's whole range."""

from hypothesis import strategies as st

from looplab.lessons.kit.declare.controls import Choice, Choices, Number, Switch, Text, Whole
from looplab.lessons.kit.declare.settings import Settings

AWKWARD = [
    *(
        "",
        " ",
        "0",
        "-1",
        "1",
        "1e999",
        "nan",
        "inf",
        "1e-400",
        "9" * 5000,
        "1,2,3",
        "0, 0",
        "1e30,-1e30",
        ",,",
    ),
    *(
        "<img src=x onerror=alert(1)>",
        "**a** $b$ :red[c] `d`",
        "%{x} {0}",
        '"); \\',
        "\x00",
        "a\n\n\nb c",
        "१२",
    ),
]


def _accepts(control, text):
    try:
        control.parse(text)
    except ValueError:
        return False
    return True


def values(control):
    match control:
        case Number():
            ends = [control.least, control.most, *([0.0] if control.zero else [])]
            marks = ends if control.scale == "linear" else control.marks
            return st.sampled_from([float(mark) for mark in marks]) | st.floats(control.least, control.most)
        case Whole():
            return st.sampled_from([control.least, control.most]) | st.integers(control.least, control.most)
        case Switch():
            return st.booleans()
        case Choice():
            return st.sampled_from(list(control.options) or [control.default])
        case Choices():
            return st.lists(st.sampled_from(list(control.options)), unique=True).map(tuple)
        case Text():
            texts = st.sampled_from(AWKWARD) | st.text(max_size=control.longest) | st.text("0123456789,. -e")
            return texts.map(lambda text: text if _accepts(control, text) else control.default)
    # A chooser's other sources are downloads.
    return st.sampled_from([key for key in control.options if key in control.local or key == "samples"])


def settings_of(controls):
    """Any of the controls at any value, and the rest at their defaults."""
    return st.fixed_dictionaries({}, optional={c.key: values(c) for c in controls}).map(Settings)


def links_of(controls):
    """A few keys, each with a good value or with rubbish."""

    def entry(control):
        texts = values(control).map(control.write) | st.sampled_from(AWKWARD) | st.text(max_size=20)
        return st.tuples(st.just(control.key), texts)

    return st.lists(st.sampled_from(controls).flatmap(entry), max_size=8).map(dict)
