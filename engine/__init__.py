"""The maths of a training loop, in numpy. `__all__` is the public interface; the rest may change."""

from looplab.engine import schedules
from looplab.engine.activations.functions import Activation, LSTMActivation
from looplab.engine.batching.batch_sampler import BucketBatches
from looplab.engine.batching.edges import best_edges
from looplab.engine.batching.sampler import FixedBucketSampler, padding_share
from looplab.engine.checks import InputError
from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.optimizers.adam import Adam
from looplab.engine.optimizers.baselines import SGD, AdaGrad, RMSProp
from looplab.engine.pacing.listener import SleepyListener
from looplab.engine.pacing.timers import TimeMode, sleep_ms
from looplab.engine.reading import read_corpus, read_vectors
from looplab.engine.recurrent.backprop import lstm_backward
from looplab.engine.recurrent.lstm import lstm
from looplab.engine.tensors.formats import Format, sentence_tensor
from looplab.engine.training.loop import train

__all__ = [
    "SGD",
    "Activation",
    "AdaGrad",
    "Adam",
    "BucketBatches",
    "Corpus",
    "FixedBucketSampler",
    "Format",
    "InputError",
    "LSTMActivation",
    "RMSProp",
    "SleepyListener",
    "TimeMode",
    "Vectors",
    "best_edges",
    "lstm",
    "lstm_backward",
    "padding_share",
    "read_corpus",
    "read_vectors",
    "schedules",
    "sentence_tensor",
    "sleep_ms",
    "train",
]
