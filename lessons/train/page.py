"""The page at /train."""

from lessons.kit.page import show
from lessons.train.lesson import LESSON

show(LESSON)
