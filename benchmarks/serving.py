"""Starts the app, or any Streamlit script, on loopback, and opens Chromium. The browser tests use it too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parent.parent
FLOOR = "benchmarks/floor.py"


@dataclass(frozen=True)
class Server:
    port: int
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def errors(self) -> list[str]:
        """The tracebacks in its log, but for one race within Streamlit.

        A run that was replaced may still be tidying the session's state when the next run changes it. Only
        the thread of the replaced run then ends.
        """
        tracebacks = re.findall(r"Traceback .*\n(?: .*\n)*.*", self.log.read_text())
        race = "in _remove_stale_widgets", "dictionary changed size"
        return [each for each in tracebacks if not all(words in each for words in race)]

    @property
    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])

    @property
    def megabytes(self) -> float:
        """The memory it holds now."""
        return psutil.Process(self.process.pid).memory_info().rss / 1e6

    @property
    def peak_megabytes(self) -> float:
        """The most that it has held so far, as Linux records it."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def streamlit(script: str = "app.py") -> list[str]:
    return [sys.executable, "-m", "streamlit", "run", str(ROOT / script)]


@contextmanager
def listening(command: Sequence[str], port: int, env: Mapping[str, str], cwd: Path) -> Iterator[Server]:
    """Runs `command` until the block ends, which begins once it accepts connections."""
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env={**os.environ, **env}, cwd=cwd)
        try:
            deadline = time.monotonic() + 120
            while not _accepts(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield Server(port, process, log)
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serve(
    *flags: str,
    command: Sequence[str] = (),
    port: int | None = None,
    env: Mapping[str, str] | None = None,
    cwd: Path = ROOT,
) -> Iterator[Server]:
    """The app, with Streamlit's `flags`. `command` replaces `streamlit run app.py`."""
    port = port or free_port()
    local = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    local.append("--logger.enableRich=false")  # for plain tracebacks, which `Server.errors` can read
    with listening(
        [*(command or streamlit()), *local, *flags], port, {"LOOPLAB_OFFLINE": "1", **(env or {})}, cwd
    ) as server:
        yield server


def with_few_files(soft_limit: int) -> list[str]:
    """The command that starts the app from a shell with this limit on open files."""
    return ["sh", "-c", f'ulimit -Sn {soft_limit} && exec "$@"', "sh", *streamlit()]


def serve_floor() -> AbstractContextManager[Server]:
    """The floor page. Streamlit reads the app's own settings for it, from the working folder."""
    return serve(command=streamlit(FLOOR))


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium, or else the one that `playwright install chromium` fetched."""
    names = ("chromium-headless-shell", "chromium", "google-chrome")  # the first starts its pages much faster
    found = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=["--enable-unsafe-swiftshader"])
        yield browser
        browser.close()


@cache
def files_of(path: str, script: str = "app.py") -> tuple[str, ...]:
    """What Chromium fetches on a first visit to a page. It starts a server of its own."""

    def visit() -> tuple[str, ...]:
        with serve(command=streamlit(script)) as app, chromium() as browser:
            page, fetched = browser.new_page(), []
            page.on("response", lambda response: fetched.append(response.url) if response.ok else None)
            page.goto(f"{app.url}/{path}")
            page.locator(".js-plotly-plot, .stage[data-drawn]").first.wait_for()
            page.wait_for_load_state("networkidle")
        return tuple(
            url.removeprefix(app.url) for url in fetched if url.startswith(app.url) and "/api/" not in url
        )

    with ThreadPoolExecutor(1) as thread:  # Playwright refuses a thread whose event loop is running
        return thread.submit(visit).result()


@contextmanager
def throttled(server: Server, share: float) -> Iterator[None]:
    """Gives the server this share of one core. As under a container's quota, it stops in every 100 ms."""
    process, ended = psutil.Process(server.process.pid), threading.Event()
    for thread in process.threads():
        psutil.Process(thread.id).cpu_affinity([0])

    def ration() -> None:
        while not ended.wait(0.1 * share):
            process.suspend()
            time.sleep(0.1 * (1 - share))
            process.resume()

    (rationing := threading.Thread(target=ration)).start()
    try:
        yield
    finally:
        ended.set()
        rationing.join()
