"""The unrolled RNN as Python. Each script leaves the last h in `h`."""

from dataclasses import replace

from looplab.lessons.activations.controls import RNN_ACTIVATION, RNN_GAIN, RNN_INPUT, function, setup_of
from looplab.lessons.activations.snippets.frameworks import spell
from looplab.lessons.activations.snippets.java import java
from looplab.lessons.activations.views.rnn_diagram import STEPS
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings


def rnn_snippets(settings: Settings) -> list[Snippet]:
    x, w = float(settings[RNN_INPUT]), float(settings[RNN_GAIN])
    f = function(settings, settings[RNN_ACTIVATION])
    pytorch = f"""import torch
from torch import nn

x, w, cell = {x}, {w}, {spell(f, "pytorch")}

h = h0 = torch.zeros((), requires_grad=True)
for step in range({STEPS}):
    h = cell(x + w * h)

h.backward()  # sends a gradient of 1 back from the last h
gradient = h0.grad
print("h", h.item(), "gradient at the start", gradient.item())"""
    keras = f"""import keras
from keras import activations, ops

rnn = keras.layers.SimpleRNN(1, activation={spell(f, "keras")}, use_bias=False)
rnn.build((1, None, 1))
rnn.set_weights([ops.array([[1.0]]), ops.array([[{w}]])])  # on x, and on the old h
h = rnn(ops.full((1, {STEPS}, 1), {x}))
print("h", h)"""
    engine = f"""import numpy as np
from looplab import engine
from looplab.engine.recurrent.rnn import rnn_backward, run_rnn

x = np.full(({STEPS}, 1, 1), {x})  # [time, batch, input]
wx, wr, bias = np.array([[1.0]]), np.array([[{w}]]), np.zeros(1)
cell = {spell(f, "engine")}

trace = run_rnn(x, wx, wr, bias, lengths=np.array([{STEPS}]), cell=cell)
h, gradient = trace.h_last, rnn_backward(trace, dh_last=np.ones((1, 1))).h0
print("h", h.item(), "gradient at the start", gradient.item())"""
    lstm = java(setup_of(settings))
    return [
        replace(lstm, notes=["The plain RNN has no Java code. This is the lesson's LSTM.", *lstm.notes]),
        Snippet("PyTorch", pytorch, ["`nn.RNN` runs this loop, but only with tanh or ReLU."]),
        Snippet("Keras", keras, ["Keras leaves gradients to its backend, so this only runs forwards."]),
        Snippet("Loop Lab", engine),
    ]
