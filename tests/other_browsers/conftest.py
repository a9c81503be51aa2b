import pytest

from benchmarks.serving import serve
from tests.other_browsers import drivers
from tests.other_browsers.tourist import Tourist


@pytest.fixture(scope="session")
def base():
    """Under a path prefix, as Community Cloud serves it."""
    with serve("--server.baseUrlPath=class/lab") as running:
        yield f"{running.url}/class/lab"
        assert running.errors == []


@pytest.fixture(scope="session", params=[drivers.firefox, drivers.webkit])
def started(request, base, tmp_path_factory):
    folder, downloads = tmp_path_factory.mktemp("browser"), tmp_path_factory.mktemp("downloads")
    with drivers.dead_end() as proxy, request.param(folder, downloads, proxy) as driver:
        yield Tourist(*driver, base, downloads)


@pytest.fixture
def tourist(started, tmp_path):
    """Leaves a picture of the last screen in the test's temporary folder."""
    yield started
    started.picture().save(tmp_path / "screen.png")
    started.settle()
