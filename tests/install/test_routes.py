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


def run(*command, cwd=None):
    return subprocess.check_output(list(map(str, command)), cwd=cwd, text=True)


def environment(folder, *requirements):
    run(sys.executable, "-m", "venv", folder)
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
    check_command(environment(tmp_path / "env", wheel), tmp_path, new_visitor)


def test_the_git_address(clone, tmp_path, new_visitor):
    check_command(environment(tmp_path / "env", f"git+{clone.as_uri()}"), tmp_path, new_visitor)


def test_community_clouds_route(clone, tmp_path, new_visitor):
    """requirements.txt alone, a checkout that can't be written to, and a path prefix."""
    command = [environment(tmp_path / "env", "-r", clone / "requirements.txt") / "streamlit", "run", "app.py"]
    run("chmod", "-R", "a-w", clone)
    if os.geteuid() == 0:  # root would ignore the permissions
        command = [shutil.which("setpriv"), "--bounding-set=-dac_override", *command]
    with serve("--server.baseUrlPath=~/+", command=command, cwd=clone) as server:
        check_app(new_visitor(f"{server.url}/~/+"), 25)
        assert "Traceback" not in server.log.read_text()
    assert run("git", "status", "--porcelain", "--ignored", cwd=clone) == ""
    run("chmod", "-R", "u+w", clone)


def test_every_dependency_is_pinned():
    ranges = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pins = [line for line in Path(ROOT, "requirements.txt").read_text().splitlines() if "==" in line]
    assert [pin.split("==")[0] for pin in pins] == [each.split(">=")[0] for each in ranges]
