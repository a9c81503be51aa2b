import re
from xml.etree import ElementTree

import pytest

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.java_libraries import COORDINATES
from tests.pages import ROOT, open_page


def test_the_coordinates_are_those_that_the_java_is_tested_against():
    pom = ElementTree.parse(ROOT / "tests/java/pom.xml")
    properties = {each.tag.partition("}")[2]: each.text for each in pom.find("{*}properties")}
    pinned = {
        ":".join(each.findtext("{*}" + part) for part in ("groupId", "artifactId", "version"))
        .replace("$", "")
        .format(**properties)
        for each in pom.find("{*}dependencies")
    }
    assert {name for names in COORDINATES.values() for name in names} <= pinned
    in_the_manual = set(re.findall(r"`([\w.]+:[\w-]+:[\w.-]+)`", (ROOT / "docs/java.md").read_text()))
    assert in_the_manual == {name for name in pinned if "slf4j" not in name}


def test_every_lesson_with_code_has_java_tests():
    tested = {path.stem.removeprefix("test_") for path in (ROOT / "tests/java").glob("test_*.py")}
    assert tested == {lesson.path for lesson in COURSE.lessons if lesson.snippets}


@pytest.mark.parametrize(("page", "library"), [("adam", "DJL"), ("pacing", "Deeplearning4j")])
def test_the_code_tab_names_them(page, library):
    captions = " ".join(each.value for each in open_page(page, view="code", code="java").caption)
    assert all(name in captions for name in COORDINATES[library])
