"""A guide's step as a student first sees it, without a page."""

from dataclasses import dataclass
from functools import cached_property

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.guides import guide_of
from looplab.lessons.kit.classroom.step_scene import for_step
from looplab.lessons.kit.declare.lecture import Step
from looplab.lessons.kit.declare.link_keys import link_controls, page_controls
from looplab.lessons.kit.declare.settings import from_link


@dataclass
class OpenStep:
    declared: Step

    @property
    def lesson(self):
        return COURSE[self.declared.path]

    @property
    def text(self):
        """All of its words on one line, with the question, its choices and replies, and the explanation."""
        question = self.declared.question
        asked = [question.text, question.explanation] if question else []
        asked += [f"{option.text} {option.reply}" for option in question.options] if question else []
        return " ".join(" ".join([self.declared.text, *asked]).split())

    @property
    def question(self):
        return self.declared.question

    @property
    def experiment(self):
        return next(
            (each for each in self.lesson.experiments if each.id == self.declared.query.get("experiment")),
            None,
        )

    @property
    def settings(self):
        settings, notices = from_link(self.declared.query, link_controls(self.lesson))
        assert notices == []
        return settings.over(self.experiment.start) if self.experiment else settings

    @property
    def view(self):
        tab = page_controls(self.lesson)[0]
        return self.lesson.view(self.experiment.view if self.experiment else self.settings[tab])

    @cached_property
    def scene(self):
        return for_step(self.view.draw(self.settings), self.declared)


def step(path, number):
    """`number` is counted from 1, as in the link."""
    return OpenStep(guide_of(COURSE[path]).steps[number - 1])
