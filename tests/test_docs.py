import re
import subprocess
import sys
from urllib.parse import parse_qsl

import pytest

from docs import controls
from looplab.lessons.pacing import experiments as pacing_experiments
from tests.pages import ROOT, open_page

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text()], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    text = tmp_path / "page.txt"
    text.write_text(page.read_text().replace("```", "\n"))
    command = [sys.executable, "-m", "doctest", "-o", "NORMALIZE_WHITESPACE", "-o", "ELLIPSIS", text]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_table_of_controls_is_current():
    assert (ROOT / "docs/controls.md").read_text() == controls.page(), "Run `python -m docs.controls`."


def example(page):
    return re.search(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def test_the_example_experiment_works():
    experiment = eval(example("teaching.md"), vars(pacing_experiments))
    assert experiment.say(experiment.happened).endswith("every 300 ms.")
    assert not experiment.goal.met(experiment.start)
    assert experiment.goal.met(experiment.start.but(experiment.goal.solution))


def test_the_lesson_plans_links_open_without_a_notice():
    for path, query in re.findall(r"`/(\w+)\??([^`]*)`", (ROOT / "docs/teaching.md").read_text()):
        assert not open_page(path, **dict(parse_qsl(query))).warning, (path, query)
