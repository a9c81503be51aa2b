"""The Java snippet, and the notes about the Java class."""

import re

from looplab.lessons.activations.lesson import LESSON
from tests.lessons.activations.drawing import settings_of


def notes(**query):
    return " ".join(LESSON.snippets(settings_of(**query))[0].notes)


def test_the_notes_say_where_the_java_class_would_differ():
    assert "would not run" not in notes(cell="RELU", out="RELU")
    assert "these settings: it swaps the cell and output" in notes(cell="RELU")
    assert "these settings: it passes on no α or β" in notes(gate="ELU")
    assert "fixes α at 0.2" in notes(gate="HARD_SIGMOID", hard_sigmoid_alpha=0.5)


def test_the_java_gives_the_op_its_arguments_in_order():
    query = {"gate": "HARD_SIGMOID", "cell": "SCALED_TANH", "out": "ELU", "scaled_tanh_beta": 0.5}
    code = LESSON.snippets(settings_of(**query, cell_clip=3, pads=2, lengths=True, peepholes=True))[0].code
    assert re.findall(r"LSTMActivations\.(\w+)\.", code) == ["HARD_SIGMOID", "SCALED_TAHN", "ELU"]
    assert ".addInputs(x, wx, wr, bias, lengths, c0, peephole)" in code
    assert ".addFloatingPointArguments(3.0, 1.7159, 0.5, 1.0)" in code
    assert ".addBooleanArguments(true, true, false, true, true, false, true, true)" in code
