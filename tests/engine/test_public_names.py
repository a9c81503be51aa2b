"""What was once exported stays, with its arguments in their places. Add to this list; never take from it."""

import inspect
import subprocess
import sys

import pytest

import engine
from tests.pages import ROOT

RELEASED = {
    "Activation": "kind alpha beta",
    "Activation.derivative": "self x",
    "Adam": "learning_rate beta1 beta2 epsilon epsilon_mode weight_decay decoupled clip_grad "
    "rescale_grad begin_num_update bias_correction amsgrad clip_norm",
    "Adam.init": "self weights",
    "Adam.step": "self weights grad state",
    "Corpus": "texts labels",
    "FixedBucketSampler": "batch_size num_buckets shuffle",
    "FixedBucketSampler.edges": "self lengths",
    "FixedBucketSampler.sample": "self lengths rng",
    "SleepyListener": "timers mode max_sleep_ms clock sleep",
    "Vectors": "words matrix",
    "lstm": "x wx wr bias gate cell out h0 c0 lengths peephole cell_clip",
    "lstm_backward": "trace dh dh_last dc_last",
    "padding_share": "lengths batches",
    "read_corpus": "path text_column label_column encoding separator quoted header_line sheet skip_misfits",
    "read_vectors": "path encoding skip_misfits",
    "schedules.cosine": "base final max_updates",
    "schedules.cyclical": "base peak steps_up steps_down mode gamma",
    "schedules.factor": "base factor max_updates",
    "schedules.fixed": "base",
    "schedules.linear": "base slope max_updates",
    "schedules.multi_factor": "base factor steps",
    "schedules.polynomial": "base final max_updates power",
    "schedules.warm_up": "main steps begin mode",
    "sentence_tensor": "sentences format sentences_along_height max_length",
    "sleep_ms": "mode timer_ms elapsed_ms",
    "train": "train_corpus test_corpus model vectors hidden epochs seed optimizer sampler listener design",
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_name_keeps_its_arguments(name):
    found = engine
    for part in name.split("."):
        found = getattr(found, part)
    released = RELEASED[name].split()
    assert list(inspect.signature(found).parameters)[: len(released)] == released


def test_every_export_is_listed():
    listed = {name.split(".")[0] for name in RELEASED}
    assert set(engine.__all__) == listed | {"Format", "InputError", "LSTMActivation", "TimeMode"}


def test_the_engine_knows_nothing_of_the_app():
    program = """
import importlib, pkgutil, sys, engine
for module in pkgutil.walk_packages(engine.__path__, "engine."):
    importlib.import_module(module.name)
print({"streamlit", "plotly", "lessons"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip() == "set()"
