"""Reads a scene as a student would see it: its traces, its printed text, its tables and its downloads."""

import csv
import io
from html.parser import HTMLParser

import numpy as np

from looplab.lessons.kit.declare.scene import Markup, Moving, on_frame

_EMPTY_TAGS = {"br", "col", "hr", "img", "input", "wbr"}
_APART = {"div", "p", "td", "th", "tr", "li", "text", "button", "option", "br"}


def _frame(scene, frame):
    """The frame, counted from 0, and how many there are. None means the one on which the page opens."""
    if not scene.scrubber:
        return 0, 1
    count = len(scene.scrubber.values)
    return min(scene.scrubber.start if frame is None else frame, count - 1) % count, count


def panel(scene, title):
    """The one panel with this title, or the panel at this index."""
    if isinstance(title, int):
        return scene.panels[title]
    found = [each for each in scene.panels if each.title == title]
    assert len(found) == 1, [each.title for each in scene.panels]
    return found[0]


def traces(scene, title, frame=None):
    """A plot's traces as they stand on one frame."""
    return on_frame(list(panel(scene, title).data), *_frame(scene, frame))


def trace(scene, title, name, frame=None):
    """The one trace of a plot with this name."""
    drawn = traces(scene, title, frame)
    found = [each for each in drawn if each.get("name") == name]
    assert len(found) == 1, [each.get("name") for each in drawn]
    return found[0]


def shown(value, form):
    """A slot's text, with as many digits as the stage prints."""
    if isinstance(value, str):
        return value
    return format(np.asarray(value).item(), form).replace("-", "−")


class _Reader(HTMLParser):
    """Gathers the text that shows on one frame, with the slots filled in."""

    def __init__(self, values, frame, count):
        super().__init__()
        self.values, self.frame, self.count = values, frame, count
        self.words, self.rows, self.hidden, self.cell_start = [], [], [], 0

    def handle_starttag(self, tag, attributes):
        marks = dict(attributes)
        spans = [span.split("-") for span in (marks.get("data-frames") or "").split()]
        now = any(int(span[0]) <= self.frame <= int(span[-1]) for span in spans)
        if tag not in _EMPTY_TAGS:
            self.hidden.append(tag == "style" or ("data-only" in marks and not now))
        if tag in _APART:
            self.words.append(" ")
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.cell_start = len(self.words)
        if "data-show" in marks:
            frames = self.values[marks["data-show"]]
            moving = frames if isinstance(frames, Moving) else Moving("at", frames)
            self.handle_data(shown(moving.on(self.frame, self.count), marks.get("data-form", ".3g")))

    def handle_endtag(self, tag):
        if tag not in _EMPTY_TAGS:
            self.hidden.pop()
        if tag in ("td", "th"):
            self.rows[-1].append(self.text(self.cell_start))
        if tag in _APART:
            self.words.append(" ")

    def handle_data(self, data):
        if not any(self.hidden):
            self.words.append(data)

    def text(self, start=0):
        return " ".join("".join(self.words[start:]).split())


def _read(scene, title, frame):
    source = Markup("", "", scene.caption, values=scene.values) if title is None else panel(scene, title)
    reader = _Reader(source.values, *_frame(scene, frame))
    reader.feed(source.html)
    return reader


def text_of(scene, title=None, frame=None):
    """The text of a diagram or formula on one frame. Without a title, that of the scene's caption."""
    return _read(scene, title, frame).text()


def table_of(scene, title, frame=None):
    """A table's text, row by row, with the header first."""
    return _read(scene, title, frame).rows


def rows_of(data):
    """A CSV file's rows, each as a dict of text."""
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def download_of(scene, name):
    """The one download whose file name ends so: the rows of a CSV, or else the file's content."""
    (file,) = [each for each in scene.downloads if each.name.endswith(name)]
    return rows_of(file.make()) if file.name.endswith(".csv") else file.make()


def number(text):
    """The value of a printed number, such as −1,250 or 2.5e−7 or 30%."""
    plain = text.strip().replace("−", "-").replace(",", "").replace("∞", "inf")
    return float(plain[:-1]) / 100 if plain.endswith("%") else float(plain)
