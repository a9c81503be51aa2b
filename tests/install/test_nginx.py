"""docs/nginx.conf, in front of two real replicas."""

import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.serving import ROOT, free_port, listening, serve

FILE = {"name": "mine.txt", "mimeType": "text/plain", "buffer": b"one two three\nfour five\n" * 100_000}


@pytest.fixture
def department():
    """The proxy's address, and the replicas by their letters."""
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)  # nginx's workers are another user
        replicas = {letter: running.enter_context(serve(env={"LOOPLAB_REPLICA": letter})) for letter in "AB"}
        port, site = free_port(), (ROOT / "docs/nginx.conf").read_text()
        for old, new in {
            ":8501": f":{replicas['A'].port}",
            ":8502": f":{replicas['B'].port}",
            "listen 80": f"listen 127.0.0.1:{port}",
            "/var/lib/nginx": str(folder),
        }.items():
            site = site.replace(old, new)
        scratch = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (folder / "conf").write_text(
            f"daemon off; pid pid; events {{}} http {{ access_log off; {scratch} {site} }}"
        )
        command = [
            shutil.which("nginx") or "/usr/sbin/nginx",
            "-p",
            str(folder),
            "-c",
            "conf",
            "-e",
            "stderr",
        ]
        yield running.enter_context(listening(command, port, {}, folder)).url, replicas


@contextmanager
def killed(replica):
    replica.process.kill()
    yield


def on_replica(letter, address, new_visitor):
    visitor = new_visitor(address)
    visitor.page.context.add_cookies([{"name": "looplab_replica", "value": letter, "url": address}])
    return visitor


def test_a_rooms_link_leads_to_its_replica(department, new_visitor):
    address, _ = department
    host = on_replica("B", address, new_visitor).open("pacing", stage=False, experiment="two-timers")
    host.button("Share").click()
    host.button("Open a room").click()
    expect(host.page.locator(".tally").first).to_be_visible()
    assert host.link["room"].startswith("B")
    with host.page.expect_response("**/api/news*") as news:
        on_replica("A", address, new_visitor).open("pacing", stage=False, **host.link).predict("Every 635 ms")
    assert news.value.ok
    host.sees("1 voted")


def test_students_upload_and_carry_on_when_their_replica_dies(department, new_visitor):
    address, replicas = department
    uploader, student = (on_replica("A", address, new_visitor) for _ in range(2))
    with uploader.page.expect_response("**/static/js/index*.js") as script:
        uploader.open("buckets", corpus="own")
    assert script.value.headers["content-encoding"] == "gzip"
    uploader.page.locator("input[type=file]").set_input_files(FILE)
    expect(uploader.control("controls")).to_contain_text("200,000")

    with student.page.expect_response("**/api/scene/**") as scene:
        student.open("pacing").nudge("work_ms")
    assert scene.value.ok
    student.button("Share").click()
    assert b"two-timers" in student.download("Handout")
    student.page.keyboard.press("Escape")
    expect(student.summary).to_contain_text("every 700 ms")
    with student.reconnection(killed(replicas["A"])):
        student.nudge("timer_ms")
    expect(student.summary).to_contain_text("every 800 ms")

    # The file died with the replica. The page says so, and takes it again.
    expect(uploader.page.get_by_text("Add it here")).to_be_visible()
    uploader.page.locator("input[type=file]").set_input_files(FILE)
    expect(uploader.control("controls")).to_contain_text("200,000")
