"""The maths of a training loop, in numpy. `__all__` is the public interface; the rest may change."""

from . import schedules
from .activations import Activation, LSTMActivation
from .adam import Adam
from .backprop import lstm_backward
from .buckets import FixedBucketSampler, padding_share
from .checks import InputError
from .corpus import Corpus, Vectors
from .listener import SleepyListener
from .pacing import TimeMode, sleep_ms
from .reading import read_corpus, read_vectors
from .recurrent import lstm
from .tensors import Format, sentence_tensor
from .training import train

__all__ = [
    "Activation",
    "Adam",
    "Corpus",
    "FixedBucketSampler",
    "Format",
    "InputError",
    "LSTMActivation",
    "SleepyListener",
    "TimeMode",
    "Vectors",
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
