"""Follows "Add a lesson" in docs/architecture.md, word for word, in a copy of the checkout."""

import re
import shutil
import subprocess
import sys

from tests.pages import ROOT

HOME_HAS_ITS_CARD = """
from tests.pages import open_page, summary_of

def test_the_page_and_its_card():
    assert summary_of(open_page("decay")) == "After 50 steps 0.5% is left."  # 0.9⁵⁰ = 0.00515
    home = open_page()
    assert "Decay" in [link.proto.label for link in home.get("page_link")]
    assert any("Shrink the learning rate" in text.value for text in home.markdown)
"""


def test_a_new_lesson_passes_the_tests_of_every_lesson(tmp_path):
    copy = tmp_path / "checkout"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "pictures"))
    recipe = (ROOT / "docs/architecture.md").read_text().split("## Add a lesson")[1].split("## What stays")[0]
    files = re.findall(r"`(lessons/decay/[\w.]+)`[^`]*```\w+\n(.*?)```", recipe, re.DOTALL)
    (copy / "lessons/decay").mkdir()
    for name, text in files:
        (copy / name).write_text(text)
    catalog = copy / "lessons/catalog.py"
    catalog.write_text(catalog.read_text().replace("MENU = (", 'MENU = ("decay", '))
    (copy / "tests/test_decay.py").write_text(HOME_HAS_ITS_CARD)

    shared = ["tests/lessons/test_every_lesson.py", "tests/lessons/test_guides.py"]
    tests = [*shared, "tests/test_decay.py", "-k", "decay"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-v", *tests], cwd=copy, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout
    assert "test_any_link_opens[decay] PASSED" in result.stdout
