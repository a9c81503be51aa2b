"""The page at /activations."""

from lessons.kit.page import show
from lessons.activations.lesson import LESSON

show(LESSON)
