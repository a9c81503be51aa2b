"""The page at /buckets."""

from looplab.lessons.buckets.lesson import LESSON
from looplab.lessons.kit.page.lesson_page import show

show(LESSON)
