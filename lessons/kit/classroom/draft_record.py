"""A teacher's draft, and the form in which their browser stores it.

That is the lecture's Markdown, or nothing once it is deleted, and then a line that names its latest edits:

    <!-- edits: 5f1c09aa 90d2e7b1 -->

By those names a tab finds the last version that it shares with another tab, and merges what came after it.
"""

import re
import secrets
from dataclasses import dataclass, field, replace

from looplab.engine import InputError
from looplab.lessons.kit.classroom.lecture_format import read_lecture
from looplab.lessons.kit.classroom.lecture_writer import write_lecture
from looplab.lessons.kit.declare.lecture import Lecture, Step

MOST_EDITS = 30  # how many edits are remembered, for merging and for Undo
_EDITS = re.compile(r"<!-- edits: ([0-9a-f ]{0,1000}) -->\Z")


@dataclass
class Draft:
    heard: bool = False  # whether the browser has sent its stored draft yet
    lecture: Lecture | None = None
    markdown: str = ""
    unreadable: str = ""  # why the browser's text can't be read. It is then left as it is.
    open_step: int = 0  # in the editor, counted from 0
    earlier: list[str] = field(default_factory=list)  # the Markdown before each of this tab's edits
    _edited: bool = False  # whether this tab has edited it since it last merged the browser's text
    _edits: list[str] = field(default_factory=list)
    _versions: dict[str, str] = field(default_factory=dict)  # the Markdown after each edit that this tab saw

    def change(self, lecture: Lecture | None) -> None:
        """None deletes the draft. Raises InputError, and changes nothing, if the file can't hold it."""
        markdown, before = write_lecture(lecture) if lecture else "", self.markdown
        if markdown != before:
            self.earlier = [] if self.unreadable else [*self.earlier, before][-MOST_EDITS:]
            self._edit(markdown)

    def add(self, step: Step) -> int:
        """Puts the step last, and returns its number."""
        lecture = self.lecture or Lecture("My lecture", ())
        self.change(replace(lecture, steps=(*lecture.steps, step)))
        self.open_step = len(lecture.steps)
        return self.open_step + 1

    def undo(self) -> None:
        if self.earlier:
            self._edit(self.earlier.pop())

    def take(self, stored: str | None) -> None:
        """Merge in the browser's text, which other tabs write too."""
        self.heard = True
        if stored is None or stored == self.stored():
            return
        found = _EDITS.search(stored)
        markdown, edits = (stored[: found.start()], found[1].split()) if found else (stored, [])
        shared = next((self._versions[edit] for edit in reversed(edits) if edit in self._versions), "")
        mine = self.lecture if self._edited else None
        opened = self.lecture.steps[self.open_step : self.open_step + 1] if self.lecture else ()
        self._edited, self.earlier = False, []  # Undo would now also remove the other tab's edits
        try:
            self._become(markdown, edits or [secrets.token_hex(4)])
        except InputError as error:
            self.lecture, self.markdown, self.unreadable = None, markdown, str(error)
            return
        base = _read(shared)
        if mine and mine != base:
            self.change(_merged(base, mine, self.lecture))
            self.earlier = []
        steps = self.lecture.steps if self.lecture else ()
        if opened and opened[0] in steps and steps[self.open_step : self.open_step + 1] != opened:
            self.open_step = steps.index(opened[0])  # the editor stays on its step

    def stored(self) -> str | None:
        """What the browser should hold, or None to leave it."""
        if self.unreadable or not self._edits:
            return None
        return f"{self.markdown}<!-- edits: {' '.join(self._edits)} -->"

    def _edit(self, markdown: str) -> None:
        self._become(markdown, [*self._edits, secrets.token_hex(4)])
        self._edited = True

    def _become(self, markdown: str, edits: list[str]) -> None:
        self.lecture, self.markdown, self.unreadable = _read(markdown), markdown, ""
        self._edits = edits[-MOST_EDITS:]
        self._versions = {edit: text for edit, text in self._versions.items() if edit in self._edits}
        self._versions[edits[-1]] = markdown


def _read(markdown: str) -> Lecture | None:
    return read_lecture(markdown) if markdown else None


def _merged(base: Lecture | None, mine: Lecture, theirs: Lecture | None) -> Lecture:
    """Each side's new and changed steps stay. A step that both have changed is kept in both forms."""
    if theirs is None:
        return mine
    old, ours = _counted(base.steps if base else ()), _counted(mine.steps)
    steps = [step for step in _counted(theirs.steps) if step in ours or step not in old]
    position = 0
    for index, step in enumerate(ours):
        if step in steps:
            position = steps.index(step) + 1
        elif step not in old:
            position = max(position, index)
            steps.insert(position, step)
            position += 1
    title = mine.title if base and mine.title != base.title else theirs.title
    return Lecture(title, tuple(step for step, _ in steps))


def _counted(steps: tuple[Step, ...]) -> list[tuple[Step, int]]:
    """Pairs each step with the count of equal steps before it, so that repeated steps can be told apart."""
    return [(step, steps[:position].count(step)) for position, step in enumerate(steps)]
