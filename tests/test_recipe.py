"""Follows the recipes in docs/architecture.md, word for word, in a copy of the checkout."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.pages import ROOT
from tests.shared_tests import shared_in

# The plugin takes this for a shared test, because it reads the menu.
ITS_OWN_TEST = """
from looplab.lessons.catalog import MENU
from tests.pages import open_page, summary_of

def test_the_page_and_its_card():
    assert MENU.count("decay") == 1
    assert summary_of(open_page("decay", view={view!r})) == {summary!r}
    home = open_page()
    assert "Decay" in [link.proto.label for link in home.get("page_link")]
    assert any("Shrink the learning rate" in text.value for text in home.markdown)
"""


def follow(heading, checkout):
    recipe = (ROOT / "docs/architecture.md").read_text().split(f"## {heading}\n")[1].split("\n## Add")[0]
    blocks = re.findall(r"`(lessons/[\w./]+)`[^`]*```(\w+)\n(.*?)```", recipe, re.DOTALL)
    assert len(blocks) == recipe.count("```") / 2
    for name, language, text in blocks:
        file = checkout / name
        if language == "diff":
            lines = text.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
            assert old in file.read_text()
            text = file.read_text().replace(old, new)
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)


def python(checkout, *arguments):
    result = subprocess.run([sys.executable, *arguments], cwd=checkout, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize(
    ("recipes", "view", "summary"),
    [
        (["Add a lesson"], "rate", "After 50 steps 0.5% is left."),  # 0.9⁵⁰ = 0.00515
        (["Add a lesson", "Add a view"], "cosine", "At step 20 the rate is 0.50."),  # (1 + cos(π/2)) / 2
    ],
    ids=["lesson", "view"],
)
def test_a_recipe_passes_every_shared_test(recipes, view, summary, tmp_path):
    copy = tmp_path / "checkout"
    # Whoever has followed the recipes already has this lesson.
    unneeded = shutil.ignore_patterns(".*", "__pycache__", "build", "pictures", "decay")
    shutil.copytree(ROOT, copy, ignore=unneeded)
    shutil.copytree(ROOT / ".streamlit", copy / ".streamlit")
    (copy / "tests/test_recipe.py").unlink()  # it must never start itself
    for heading in recipes:
        follow(heading, copy)
    catalog = copy / "lessons/catalog.py"
    others = re.sub(r',\s*"decay"', "", catalog.read_text())
    catalog.write_text(re.sub(r"(MENU = \([^)]*\")", r'\1, "decay"', others))
    python(copy, "-m", "docs.controls")
    (copy / "tests/test_decay.py").write_text(ITS_OWN_TEST.format(view=view, summary=summary))

    # The browser's tests are slow, and the last recipe's lesson has the views of both.
    left_out = [] if view == "cosine" else ["--ignore=tests/browser"]
    report = python(copy, "-m", "pytest", "-v", "-p", "tests.shared_tests", "--lesson=decay", *left_out)
    for test in (
        "test_the_page_and_its_card",
        f"test_every_view_has_a_sentence_figures_and_numbers[/decay?view={view}]",
        "test_a_step_shows_what_it_names[decay-1]",
        "test_the_table_of_controls_is_current",
    ):
        assert f"{test} PASSED" in report
    assert left_out or "test_a_changed_figure_equals_a_fresh_one[decay-cosine] PASSED" in report


def test_a_shared_test_is_found_by_what_it_reads(tmp_path):
    (file := tmp_path / "test_new.py").write_text("""
from docs import controls
from looplab.lessons.catalog import COURSE, MENU
VIEWS = [view for lesson in COURSE.lessons for view in lesson.views]
each_view = pytest.mark.parametrize("view", VIEWS)

@each_view
def test_cases(view): ...
def test_loop(): assert paths()
def test_helper(): assert controls.page()
def test_one_lesson(): assert COURSE["adam"]
def paths(): return list(MENU)
""")
    assert shared_in(file) == {"test_cases": True, "test_loop": False, "test_helper": False}
