"""The page at /layouts."""

from lessons.kit.page import show
from lessons.layouts.lesson import LESSON

show(LESSON)
