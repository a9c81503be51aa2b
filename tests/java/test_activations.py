"""The activations lesson's LSTM as ND4J's op, and what the class `LSTMLayer` does otherwise."""

import numpy as np
from numpy.testing import assert_allclose

from looplab.engine import Activation, LSTMActivation, lstm
from looplab.lessons.activations.controls import PARAMETERS, setup_of
from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.activations.model.cells import run_cell
from looplab.lessons.activations.views.catalogue import NAMES
from looplab.lessons.kit.declare.settings import Settings
from tests.java.programs import Program, each, java_of, running

KINDS = list(NAMES)
OTHER_PARAMETERS = {c.key: 0.4 for kind, own in PARAMETERS.items() if kind != "HARD_SIGMOID" for c in own}
CASES = [
    {},
    {"weights": "random", "units": 3, "signal": "noise", "c0": 0.5},
    {"weights": "average", "pads": 3, "lengths": True},
    {"weights": "counter", "pads": 3, "signal": "typed", "x": "1, -0.5, 1"},
    {"weights": "random", "units": 8, "steps": 200, "pads": 20, "peepholes": True, "signal": "noise"},
    {"weights": "counter", "cell_clip": 1.5},
    {"weights": "random", "peepholes": True, "w_peephole": "0.3, -0.2, 0.5", "pads": 2, "lengths": True},
    *(
        {"gate": KINDS[k], "cell": KINDS[k - 4], "out": KINDS[k - 7]}
        | {"weights": "random", "steps": 5, "forget_bias": 0.5, "c0": 0.3, "seed": k}
        | parameters
        for k in range(len(KINDS))
        for parameters in ({}, OTHER_PARAMETERS)
    ),
]


def program_of(given):
    after = 'for (var state : last) Runner.keep("last", state.ravel().toDoubleVector());'
    return Program("Deeplearning4j", java_of(LESSON.snippets(Settings(given))).code, after=after)


def last_states(given):
    values = run_cell(setup_of(Settings(given))).values
    return [np.ravel(values[name][-1]) for name in "hc"]


@each(program_of, CASES)
def test_the_last_h_and_c_are_the_pages(case, kept):
    assert_allclose(kept["last"], last_states(case), rtol=1e-4, atol=1e-6, equal_nan=False)


@each(program_of, [{"weights": "random", "gate": "HARD_SIGMOID", "hard_sigmoid_alpha": 0.5}])
def test_the_hard_sigmoid_has_a_fixed_slope(case, kept):
    assert_allclose(kept["last"], last_states(case | {"hard_sigmoid_alpha": 0.2}), rtol=1e-4)
    assert not np.allclose(kept["last"], last_states(case), rtol=1e-2)


def through_the_class(cell, out, c0="null", h0="null"):
    """One step of one unit, with an input of 1 and every weight 0.5."""
    code = f"""import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.LSTMLayer;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.config.*;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.weights.LSTMLayerWeights;
import org.nd4j.linalg.factory.Nd4j;
var graph = SameDiff.create();
var weights = LSTMLayerWeights.builder()
        .weights(graph.constant(Nd4j.ones(1, 4).mul(0.5)))
        .rWeights(graph.constant(Nd4j.ones(1, 4).mul(0.5))).build();
var config = LSTMLayerConfig.builder().lstmdataformat(LSTMDataFormat.TNS).directionMode(LSTMDirectionMode.FWD)
        .gateAct(LSTMActivations.SIGMOID).cellAct(LSTMActivations.{cell}).outAct(LSTMActivations.{out})
        .retFullSequence(true).retLastH(false).retLastC(false).build();
var layer = new LSTMLayer(graph, graph.constant(Nd4j.ones(1, 1, 1)), {c0}, {h0}, null, weights, config);
Runner.keep("numbers", layer.tArgs());
for (var field : LSTMLayerConfig.class.getDeclaredFields()) {{
    if (field.getType() == double.class) Runner.keep("settings", field.getName());
}}
Runner.keep("h", layer.outputVariables()[0].eval().getDouble(0));"""
    return Program("Deeplearning4j", code)


def one_step(**arguments):
    return lstm(
        np.ones((1, 1, 1)), np.full((1, 4), 0.5), np.full((1, 4), 0.5), np.zeros(4), **arguments
    ).h_last.item()


@running(through_the_class(cell="RELU", out="SOFTSIGN"))
def test_the_class_swaps_the_cell_and_output_activations(kept):
    relu, softsign = Activation(LSTMActivation.RELU), Activation(LSTMActivation.SOFTSIGN)
    assert_allclose(kept["h"], one_step(cell=softsign, out=relu), rtol=1e-5)
    assert not np.allclose(kept["h"], one_step(cell=relu, out=softsign), rtol=1e-2)


@running(
    through_the_class("TANH", "TANH", "graph.constant(Nd4j.ones(1, 1))", "graph.constant(Nd4j.zeros(1, 1))")
)
def test_the_class_swaps_the_initial_c_and_h(kept):
    assert_allclose(kept["h"], one_step(c0=[[0.0]], h0=[[1.0]]), rtol=1e-5)
    assert not np.allclose(kept["h"], one_step(c0=[[1.0]], h0=[[0.0]]), rtol=1e-2)


@running(through_the_class("TANH", "TANH"))
def test_the_class_has_no_number_but_the_cell_clip(kept):
    assert (kept["settings"], kept["numbers"]) == (["cellClip"], [[0]])
