"""Reads the guide in a lesson's folder, and finds the step at which a student should continue."""

from functools import cache

from looplab.lessons.kit.classroom.lecture_format import read_lecture
from looplab.lessons.kit.classroom.record import Progress
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.lecture import Lecture
from looplab.lessons.kit.declare.lesson import Lesson


@cache
def guide_of(lesson: Lesson) -> Lecture | None:
    file = lesson.folder / "guide.md"
    return read_lecture(file.read_text(encoding="utf-8")) if file.exists() else None


def next_step(progress: Progress, lesson: Lesson) -> int | None:
    """The step at which the student left the guide, or 1. None if they have finished it, or there is none."""
    guide, mark = guide_of(lesson), progress.guides.get(lesson.path)
    if guide is None or (mark and mark.step >= len(guide.steps)):
        return None
    return max(mark.step, 1) if mark else 1


def steps_to_go_on(progress: Progress, course: Course) -> list[tuple[Lesson, int]]:
    """Each guide that is begun and unfinished, the latest first. Without any, the first that is not begun."""
    steps = [(lesson, step) for lesson in course.lessons if (step := next_step(progress, lesson))]
    begun = [(lesson, step) for lesson, step in steps if lesson.path in progress.guides]
    return sorted(begun, key=lambda pair: -progress.guides[pair[0].path].at) or steps[:1]
