import inspect
import os
import re
import subprocess
import sys
from enum import EnumType
from urllib.parse import parse_qsl

import pytest

from docs import controls
from looplab import engine
from looplab.engine.training.design import Design
from looplab.lessons.kit.classroom.lectures import PLANS, plan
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
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


def test_the_engines_page_has_every_public_name_and_argument():
    words = set(re.findall(r"\w+", (ROOT / "docs/engine.md").read_text()))
    public = [getattr(engine, name) for name in engine.__all__]
    takers = [each for each in public if callable(each) and not isinstance(each, EnumType)]
    takers.remove(engine.InputError)
    takers.append(Design)  # its fields are the further keywords of `train`
    parameters = [each for taker in takers for each in inspect.signature(taker).parameters.values()]
    arguments = {each.name for each in parameters if each.kind != each.VAR_KEYWORD}
    assert {*engine.__all__, *arguments} - words == set()


def test_the_table_of_controls_is_current():
    assert (ROOT / "docs/controls.md").read_text() == controls.page(), "Run `python -m docs.controls`."


def test_the_example_experiment_works():
    manual = (ROOT / "docs/architecture.md").read_text()
    source = re.search(r"```python\n(Experiment.*?)```", manual, re.DOTALL)[1]
    experiment = eval(source, vars(pacing_experiments))
    assert experiment.say(experiment.happened).endswith("every 300 ms.")
    assert not experiment.goal.met(experiment.start)
    assert experiment.goal.met(experiment.start.but(experiment.goal.solution))


def test_the_lesson_plans_list_their_lectures_steps():
    listed = re.findall(r"^\| \d+ \| (.*?) \|", (ROOT / "docs/teaching.md").read_text(), re.MULTILINE)
    assert listed == [step.title for name in PLANS for step in plan(name).steps]


def test_the_lesson_plans_links_open_without_a_notice():
    for path, query in re.findall(r"`/(\w+)\??([^`]*)`", (ROOT / "docs/teaching.md").read_text()):
        assert not open_page(path, **dict(parse_qsl(query))).warning, (path, query)
