"""A batch that is easy to work by hand, and ways to read the cells that a view draws."""

import html
import re
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.lesson import LESSON
from tests.scenes import number, panel

COUNTING = {"text": "a b c\nd", "vector_size": 2, "stand_ins": "counting"}

# 2 sentences, 4 words and 3 numbers, so that no two axes can be swapped unseen.
UNEVEN = {"text": "a b c d\ne f", "vector_size": 3, "stand_ins": "counting"}
WORDS = [["a", "b", "c", "d"], ["e", "f", "pad", "pad"]]
PADDED = np.array([*range(1, 19), *[0] * 6]).reshape(2, 4, 3)


def draw(view, **given):
    return LESSON.view(view).draw(Settings(given))


def words_in(markup):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", markup)).split())


def numbers_in(text):
    return [number(each) for each in re.findall(r"−?\d+(?:\.\d+)?", text)]


def grids_on(scene, frame):
    """The window, the weights and the products, as the player writes them on a frame."""
    products = panel(scene, "The products")
    return [
        np.array(
            [
                [
                    number(products.values[cell.marks["data-show"]][frame])
                    for cell in elements(row, "i")
                    if cell.marks
                ]
                for row in elements(grid, "word")
            ]
        )
        for grid in elements(products.html, "products")
    ]


class _Elements(HTMLParser):
    def __init__(self):
        super().__init__()
        self.all, self.open = [], []

    def handle_starttag(self, tag, attributes):
        if tag != "br":
            marks = dict(attributes)
            classes = set(marks.get("class", "").split())
            element = SimpleNamespace(tag=tag, marks=marks, classes=classes, words=[], inside=[])
            for outer in self.open:
                outer.inside.append(element)
            self.all.append(element)
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        for element in self.open:
            element.words += data.split()


def elements(source, kind):
    """The elements with this tag or class, in some HTML or inside another element."""
    if isinstance(source, str):
        parser = _Elements()
        parser.feed(source)
        found = parser.all
    else:
        found = source.inside
    return [each for each in found if kind == each.tag or kind in each.classes]
