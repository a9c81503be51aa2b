"""The engine's functions behind each view, which the Code tab shows."""

from looplab.engine.recurrent import equations as recurrent
from looplab.engine.tensors import equations as tensors
from looplab.engine.tensors.convolution import conv2d
from looplab.engine.training import equations as training
from looplab.lessons.kit.declare.lesson import Equations
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.optimizer_equations import equations_of
from looplab.lessons.train.controls import MODEL, optimizer_of

ENCODERS: dict[str, Equations] = {
    "lstm": (recurrent.weighted_sums, recurrent.lstm_memory, recurrent.lstm_output),
    "rnn": (recurrent.weighted_sums, recurrent.rnn_step, recurrent.rnn_step_backward),
    "cnn1d": (conv2d, tensors.max_pool),
    "cnn2d": (conv2d, tensors.max_pool),
    "mean": (tensors.mean_pool,),
}


def equations(view: str, settings: Settings) -> Equations:
    """One iteration: the batch, the encoder, the loss, and the update."""
    loss = training.linear, training.log_softmax, training.cross_entropy, training.linear_backward
    return (
        tensors.padding_mask,
        tensors.pad,
        *ENCODERS[settings[MODEL]],
        *loss,
        *equations_of(optimizer_of(settings)),
    )
