"""The maths of a training loop, in numpy. `__all__` is the public interface; the rest may change."""

from looplab.engine import schedules
from looplab.engine.activations import Activation, LSTMActivation
from looplab.engine.adam import Adam
from looplab.engine.backprop import lstm_backward
from looplab.engine.baselines import SGD, AdaGrad, RMSProp
from looplab.engine.batch_sampler import BucketBatches
from looplab.engine.buckets import FixedBucketSampler, padding_share
from looplab.engine.checks import InputError
from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.edges import best_edges
from looplab.engine.listener import SleepyListener
from looplab.engine.pacing import TimeMode, sleep_ms
from looplab.engine.reading import read_corpus, read_vectors
from looplab.engine.recurrent import lstm
from looplab.engine.tensors import Format, sentence_tensor
from looplab.engine.training import train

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
