import pytest
from playwright.sync_api import expect

from benchmarks.serving import chromium, serve
from tests.browser.visitor import PATIENCE, Visitor

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def server():
    """Under a path prefix, as Community Cloud serves it."""
    with serve("--server.baseUrlPath=class/lab") as running:
        yield running
        assert running.errors == []


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def new_visitor(server, browser):
    """Makes visitors, each with a browser profile of their own. None may meet an error or another host."""
    visitors = []

    def make(base=f"{server.url}/class/lab", **device):
        visitors.append(Visitor(browser, base, **device))
        return visitors[-1]

    yield make
    for each in visitors:
        each.page.context.close()
    assert [fault for each in visitors for fault in each.faults] == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
