"""The lessons, in the order of the menu. A new lesson is a folder here and a line below."""

from importlib import import_module
from pathlib import Path

from lessons.kit.lesson import Lesson

MENU = {
    "adam": "Adam",
    "activations": "Activations",
    "buckets": "Buckets",
    "layouts": "Layouts",
    "train": "Train",
    "pacing": "Pacing",
}
MENU = {path: title for path, title in MENU.items() if (Path(__file__).parent / path / "page.py").exists()}


def load(path: str) -> Lesson:
    lesson: Lesson = import_module(f"lessons.{path}.lesson").LESSON
    return lesson
