"""The lessons, in the order of the menu. A new lesson is a folder here and a line below."""

from importlib import import_module

from looplab.lessons.kit.declare.lesson import Lesson

MENU = {
    "adam": "Adam",
    "activations": "Activations",
    "buckets": "Buckets",
    "layouts": "Layouts",
    "train": "Train",
    "pacing": "Pacing",
}


def load(path: str) -> Lesson:
    lesson: Lesson = import_module(f"looplab.lessons.{path}.lesson").LESSON
    return lesson
