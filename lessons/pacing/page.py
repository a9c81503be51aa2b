"""The page at /pacing."""

from looplab.lessons.kit.page.lesson_page import show
from looplab.lessons.pacing.lesson import LESSON

show(LESSON)
