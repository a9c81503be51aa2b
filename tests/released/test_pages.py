"""A released link, flag or variable keeps working. Take from pages.json only what CHANGELOG.md names."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from looplab.lessons import catalog
from looplab.lessons.kit.declare.link_keys import link_controls
from looplab.lessons.kit.declare.settings import Settings, from_link
from tests.pages import ROOT, open_page

HERE = Path(__file__).parent
PAGES = json.loads((HERE / "pages.json").read_text())

each_page = pytest.mark.parametrize("path", PAGES)


def controls_of(path):
    return {control.key: control for control in link_controls(catalog.COURSE[path])}


@each_page
def test_a_page_is_at_its_path(path):
    assert path in catalog.MENU
    assert open_page(path).title[0].value == catalog.COURSE[path].question


@each_page
def test_a_link_key_takes_all_of_its_values(path):
    controls = controls_of(path)
    for key, released in PAGES[path]["keys"].items():
        for text in released["values"]:
            settings, notices = from_link({key: text}, controls.values())
            assert (key in settings.given, notices) == (True, []), (key, text)
        if "longest" in released:
            assert controls[key].longest >= released["longest"], key


@each_page
def test_a_link_key_keeps_its_default(path):
    controls = controls_of(path)
    for key, released in PAGES[path]["keys"].items():
        control = controls[key]
        assert control.write(Settings()[control]) == released["default"], key
        for other, default in released.get("default_with", {}).items():
            settings, _ = from_link(dict([other.split("=")]), controls.values())
            assert control.write(settings[control]) == default, (key, other)


@each_page
def test_an_experiment_keeps_its_id_and_its_options(path):
    now = {experiment.id: experiment for experiment in catalog.COURSE[path].experiments}
    for name, released in PAGES[path]["experiments"].items():
        assert set(released["options"]) <= {option.key for option in now[name].options}
        assert now[name].answer.key == released["right"]


def command(*flags):
    launcher = [sys.executable, "-m", "looplab.lessons.server.launch", *flags]
    return subprocess.run(launcher, cwd=ROOT, capture_output=True, text=True, timeout=120)


def test_the_command_keeps_its_flags():
    for flag in ("-h", "--help"):
        assert "--version" in command(flag).stdout
    # Streamlit's own flags are passed on, so it is Streamlit that refuses this one's value.
    assert "'eighty' is not a valid integer" in command("--server.port", "eighty").stderr


def test_the_variables_take_effect(tmp_path, monkeypatch):
    """In a process of its own, since a server reads some of them only once."""
    (tmp_path / "reviews.txt").write_text("a warm film\nfar too long\n")
    variables = {"DATA": tmp_path, "CACHE": tmp_path / "cache", "MEMORY_MB": 77, "REPLICA": "q", "OFFLINE": 1}
    for name, value in variables.items():
        monkeypatch.setenv(f"LOOPLAB_{name}", str(value))
    program = """
from looplab.lessons.server import downloads, folder, loaded, rooms
print(folder.class_files()[0].name, downloads.cache_folder(), loaded.store().budget.held // 2**20)
print(rooms.Rooms().open("host").code[0], downloads.offline())
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert printed.split() == ["reviews.txt", str(tmp_path / "cache"), "77", "Q", "True"]


def test_the_pages_for_teaching_and_practice_keep_their_keys():
    for tab in ("lecture", "class", "homework", "answers"):
        assert not open_page("teach", tab=tab).warning
    kinds = "sgd momentum nesterov adagrad rmsprop adam lstm-step padding parameters output-length period"
    for kind in kinds.split():
        assert not open_page("practice", kind=kind, seed=7).warning
