"""The page at /pacing."""

from lessons.kit.page import show
from lessons.pacing.lesson import LESSON

show(LESSON)
