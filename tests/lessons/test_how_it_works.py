"""The Code tab's “How it works” shows functions of the engine that the lesson really runs."""

import subprocess
import sys

import pytest

from looplab.lessons import catalog
from looplab.lessons.kit.declare.settings import Settings
from tests.pages import ROOT, open_page

EXPLAINED = [lesson for lesson in catalog.COURSE.lessons if lesson.equations]

# In a new process, since a model that has cached its result calls nothing.
NOT_CALLED = """
import sys, threading
from looplab.lessons import catalog, show
from looplab.lessons.kit.declare.settings import Settings

called = set()
record = lambda frame, event, argument: called.add(frame.f_code)
threading.settrace(lambda *call: record(*call))
sys.settrace(lambda *call: record(*call))
lesson = catalog.COURSE[sys.argv[1]]
listed = [view.key for view in lesson.views if view.listed]
for key in listed:
    show(f"/{lesson.path}?view={key}" + "&corpus=negation&epochs=1" * (lesson.path == "train"))
for key in listed:
    for function in lesson.equations(key, Settings()):
        if function.__code__ not in called:
            print(key, function.__name__)
"""


@pytest.mark.parametrize("lesson", EXPLAINED, ids=lambda lesson: lesson.path)
def test_every_function_shown_is_one_that_the_lesson_calls(lesson):
    for view in lesson.views:
        functions = lesson.equations(view.key, Settings())
        assert functions
        assert all(function.__module__.startswith("looplab.engine.") for function in functions)
    run = subprocess.run(
        [sys.executable, "-c", NOT_CALLED, lesson.path], cwd=ROOT, capture_output=True, text=True
    )
    assert (run.returncode, run.stdout) == (0, ""), run.stderr


@pytest.mark.parametrize(
    ("path", "link", "shown", "left_out"),
    [
        ("adam", {}, "m = beta1 * m + (1 - beta1) * g", "def momentum_sum"),
        ("adam", {"optimizer": "nesterov"}, "return g + beta * m", "def adam_moments"),
        ("adam", {"weight_decay": 0.1, "decay": "decoupled"}, "def decayed", "def with_l2_penalty"),
        ("adam", {"code_for": "clipping"}, "def clip_by_norm", "def adam_moments"),
        ("activations", {}, "c = f * c_old + i * g", "def lstm_memory_backward"),
        ("activations", {"code_for": "backwards"}, "d_c_old = d_c * f", "def relu"),
        ("activations", {"code_for": "curves", "show": "GELU"}, "def gelu_slope", "def tanh"),
        ("pacing", {}, "max(timer - elapsed, 0.0)", "class SleepyListener"),
        ("train", {"model": "rnn", "pool": "last"}, "def rnn_step_backward", "def max_pool"),
        ("train", {"model": "cnn1d", "schedule": "linear"}, "def max_pool", "def weights_gradient"),
        ("train", {"code_for": "sentence"}, "def lstm_memory_backward", "def adam_moments"),
    ],
)
def test_the_source_follows_the_view_and_its_settings(path, link, shown, left_out):
    source = "".join(block.value for block in open_page(path, view="code", code="how", **link).code)
    assert shown in source
    assert left_out not in source
    assert ">>>" not in source


def test_the_equations_have_no_checks_and_fit_on_two_screens():
    files = sorted(ROOT.glob("engine/*/equations.py"))
    assert len(files) == 7
    for file in files:
        lines = [line for line in file.read_text().splitlines() if line.strip()]
        assert len(lines) <= 90, file
        assert not [
            line for line in lines if any(word in line for word in ("refuse(", "raise ", ".astype("))
        ], file
