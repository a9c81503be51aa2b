"""The page at /train."""

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.page.lesson_page import show
from looplab.lessons.train.runs.returning import restore_latest_run

restore_latest_run(COURSE["train"])
show(COURSE, "train")
