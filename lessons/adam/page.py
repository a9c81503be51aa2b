"""The page at /adam."""

from lessons.adam.lesson import LESSON
from lessons.kit.page import show

show(LESSON)
