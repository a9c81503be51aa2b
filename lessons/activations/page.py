"""The page at /activations."""

from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.kit.page.lesson_page import show

show(LESSON)
