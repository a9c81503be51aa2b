"""The page at /pacing."""

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.page.lesson_page import show

show(COURSE, "pacing")
