"""The page at /practice."""

from looplab.lessons.catalog import COURSE
from looplab.lessons.practice.desk import show

show(COURSE)
