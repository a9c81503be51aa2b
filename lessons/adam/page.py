"""The page at /adam."""

from looplab.lessons.adam.lesson import LESSON
from looplab.lessons.kit.page.lesson_page import show

show(LESSON)
