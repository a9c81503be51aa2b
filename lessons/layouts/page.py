"""The page at /layouts."""

from looplab.lessons.kit.page.lesson_page import show
from looplab.lessons.layouts.lesson import LESSON

show(LESSON)
