"""The page at /train."""

from looplab.lessons.kit.page.lesson_page import show
from looplab.lessons.train.lesson import LESSON

show(LESSON)
