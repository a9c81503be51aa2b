"""The page at /buckets."""

from lessons.buckets.lesson import LESSON
from lessons.kit.page import show

show(LESSON)
