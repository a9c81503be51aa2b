"""The engine's functions behind each view, which the Code tab shows."""

from looplab.engine.recurrent import equations as recurrent
from looplab.engine.tensors import equations as tensors
from looplab.engine.tensors.convolution import conv1d, conv2d
from looplab.engine.training import equations as training
from looplab.lessons.kit.declare.lesson import Equations
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.optimizer_equations import equations_of
from looplab.lessons.train.controls import DROPOUT, MODEL, POOL, fitted_to, optimizer_of

FORWARDS: dict[str, Equations] = {
    "lstm": (recurrent.weighted_sums, recurrent.lstm_memory, recurrent.lstm_output),
    "rnn": (recurrent.weighted_sums, recurrent.rnn_step),
    "cnn1d": (conv1d, conv2d),
    "cnn2d": (conv2d,),
    "mean": (tensors.mean_pool,),
}
BACKWARDS: dict[str, Equations] = {
    "lstm": (
        recurrent.lstm_output_backward,
        recurrent.lstm_memory_backward,
        recurrent.weighted_sums_backward,
    ),
    "rnn": (recurrent.rnn_step_backward, recurrent.weighted_sums_backward),
}


def equations(view: str, settings: Settings) -> Equations:
    """One iteration, in order: the forward pass, the loss, the backward pass and the update."""
    model = settings[MODEL]
    takes_largest = settings[POOL] == "max" if POOL.applies(settings) else model != "mean"
    pool: Equations = [tensors.max_pool] if takes_largest else []
    forwards: Equations = *FORWARDS[model], *pool, training.linear, training.log_softmax
    backwards = BACKWARDS.get(model, ())
    if view == "sentence":  # One text has no padding, and nothing is learned from it.
        return *forwards, *backwards
    return (
        *[training.dropout_mask] * (settings[DROPOUT] > 0),
        tensors.padding_mask,
        tensors.pad,
        *forwards,
        training.cross_entropy,
        training.linear_backward,
        *backwards,
        *[recurrent.weights_gradient] * bool(backwards),
        *equations_of(optimizer_of(fitted_to(settings, steps=1))),
    )
