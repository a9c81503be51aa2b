"""The page at /activations."""

from lessons.activations.lesson import LESSON
from lessons.kit.page import show

show(LESSON)
