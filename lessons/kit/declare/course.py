"""The lessons in their order. The kit is handed a course, and so needs to know no lesson itself."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lesson import Lesson


def page_file(path: str) -> str:
    """The script of the page at /path, from the folder of `navigation.py`."""
    return f"{path or 'home'}/page.py"


@dataclass(frozen=True, eq=False)
class Course:
    lessons: Sequence[Lesson]

    def __post_init__(self) -> None:
        # A student's progress is stored by experiment, whatever its lesson.
        for name, count in Counter(experiment.id for _, experiment in self.experiments).items():
            if count > 1:
                raise ValueError(f"{count} experiments have the id {name!r}. Give each its own.")

    def __getitem__(self, path: str) -> Lesson:
        return {lesson.path: lesson for lesson in self.lessons}[path]

    @property
    def experiments(self) -> list[tuple[Lesson, Experiment]]:
        return [(lesson, experiment) for lesson in self.lessons for experiment in lesson.experiments]

    def following(self, lesson: Lesson, experiment: Experiment | None) -> tuple[Lesson, Experiment] | None:
        """The experiment after this one, or the lesson's first.

        After its last comes the next lesson's first.
        """
        ahead = Course(self.lessons[self.lessons.index(lesson) :]).experiments
        index = ahead.index((lesson, experiment)) + 1 if experiment else 0
        return ahead[index] if index < len(ahead) else None
