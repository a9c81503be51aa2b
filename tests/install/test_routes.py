"""Each way to install the app, from the last commit, in an environment of its own."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.serving import ROOT, serve

OLDEST_AND_NEWEST = "3.11", "3.15"

DRAW_EVERYTHING = """
from looplab import lessons
from looplab.lessons.catalog import COURSE

for lesson in COURSE.lessons:
    for view in lesson.views:
        assert lessons.show(f"/{lesson.path}?view={view.key}").summary
for lesson, experiment in COURSE.experiments:
    assert experiment.say(experiment.happened)
"""

# Without nbclient, which would itself install the nbformat that Plotly needs.
# IPython does not raise an error from a cell or from the display of its result, so the script collects them.
RUN_NOTEBOOK = """
import json, sys
from IPython import InteractiveShell

shell, errors = InteractiveShell.instance(), []
shell.showtraceback = lambda *args, **more: errors.append(sys.exception())
shell.display_pub.publish = lambda data, **more: print(data)
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        shell.run_cell("".join(cell["source"]))
sys.exit(repr(errors) if errors else 0)
"""


def run(*command, cwd=None):
    return subprocess.check_output(list(map(str, command)), cwd=cwd, text=True)


def python_of(version, folder):
    """That version of Python: the one on the PATH, or else conda-forge's."""
    name = f"python{version}"
    # pyenv puts a command on the PATH for each version, even if that version is not chosen and won't run.
    if shutil.which(name) and subprocess.run([name, "-V"], capture_output=True).returncode == 0:
        return name
    assert shutil.which("micromamba"), f"Install {name}, or install micromamba, which can fetch it."
    channel = "--override-channels", "--channel", "conda-forge"
    run("micromamba", "create", "--quiet", "--yes", "--prefix", folder, *channel, f"python={version}")
    return folder / "bin" / name


def environment(folder, *requirements, python=sys.executable):
    run(python, "-m", "venv", folder)
    run(folder / "bin/python", "-m", "pip", "install", "--quiet", *requirements)
    return folder / "bin"


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    return tmp_path / "clone"


def check_app(visitor, upload_limit):
    visitor.open(stage=False)
    for path in ("adam", "activations", "layouts", "train", "pacing"):
        visitor.open(path)
    expect(visitor.page.locator("html")).to_have_css("font-size", "15px")  # from our theme
    visitor.open("buckets", corpus="own")
    expect(visitor.page.get_by_test_id("stFileUploader")).to_contain_text(f"{upload_limit}MB")


def check_command(scripts, elsewhere, new_visitor):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert run(scripts / "looplab", "--version") == f"looplab {version}\n"
    assert "--server.port" in run(scripts / "looplab", "--help")
    program = "import sys; from looplab import engine; print(engine.Adam().beta1, 'streamlit' in sys.modules)"
    assert run(scripts / "python", "-c", program, cwd=elsewhere) == "0.9 False\n"
    with serve(command=[scripts / "looplab"], cwd=elsewhere) as server:
        check_app(new_visitor(server.url), 200)
        assert "usage statistics" not in server.log.read_text()
    with serve(
        command=[scripts / "looplab"], cwd=elsewhere, env={"STREAMLIT_SERVER_MAX_UPLOAD_SIZE": "7"}
    ) as server:
        visitor = new_visitor(server.url).open("buckets", corpus="own")
        expect(visitor.page.get_by_test_id("stFileUploader")).to_contain_text("7MB")


def test_the_wheel(clone, tmp_path, new_visitor):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, clone)
    (wheel,) = tmp_path.glob("*.whl")
    shipped = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name}
    sources = run(
        "git", "ls-files", "app.py", "looplab.py", "engine", "lessons", ".streamlit", cwd=clone
    ).split()
    assert shipped == {f"looplab/{name}" for name in sources}
    scripts = environment(tmp_path / "env", wheel, "ipython")
    check_command(scripts, tmp_path, new_visitor)
    shown = run(scripts / "python", "-c", RUN_NOTEBOOK, clone / "examples/notebook.ipynb", cwd=tmp_path)
    assert "The loss under SGD" in shown


def test_the_git_address(clone, tmp_path, new_visitor):
    check_command(environment(tmp_path / "env", f"git+{clone.as_uri()}"), tmp_path, new_visitor)


@pytest.mark.parametrize("version", OLDEST_AND_NEWEST)
def test_community_clouds_route(version, clone, tmp_path, new_visitor):
    """requirements.txt alone and no compiler, a checkout that can't be written to, and a path prefix."""
    wheels = "--only-binary", ":all:", "--requirement", clone / "requirements.txt"
    scripts = environment(tmp_path / "env", *wheels, python=python_of(version, tmp_path / "python"))
    assert run(scripts / "python", "-V").startswith(f"Python {version}.")
    run(scripts / "python", "-B", "-W", "error", "-c", DRAW_EVERYTHING, cwd=clone)
    command = [scripts / "streamlit", "run", "app.py"]
    run("chmod", "-R", "a-w", clone)
    if os.geteuid() == 0:  # root would ignore the permissions
        command = [shutil.which("setpriv"), "--bounding-set=-dac_override", *command]
    with serve("--server.baseUrlPath=~/+", command=command, cwd=clone) as server:
        check_app(new_visitor(f"{server.url}/~/+"), 25)
        assert server.errors == []
    assert run("git", "status", "--porcelain", "--ignored", cwd=clone) == ""
    run("chmod", "-R", "u+w", clone)


def test_every_dependency_is_pinned():
    ranges = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pins = [line for line in Path(ROOT, "requirements.txt").read_text().splitlines() if "==" in line]
    assert {pin.split("==")[0] for pin in pins} == {each.split(">=")[0] for each in ranges}
