import re
import subprocess
import sys

import pytest

from docs import controls
from tests.pages import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text()], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    """In a process of their own, since they import the engine under its installed name."""
    (tmp_path / "looplab").mkdir()
    (tmp_path / "looplab/engine").symlink_to(ROOT / "engine")
    (tmp_path / "page.txt").write_text(page.read_text().replace("```", "\n"))
    command = [sys.executable, "-m", "doctest", "-o", "NORMALIZE_WHITESPACE", "-o", "ELLIPSIS", "page.txt"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_table_of_controls_is_current():
    assert (ROOT / "docs/controls.md").read_text() == controls.page(), "Run `python -m docs.controls`."
