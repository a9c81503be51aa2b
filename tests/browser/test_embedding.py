"""An upload inside another site's page. To a browser, localhost and 127.0.0.1 are two sites."""

import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.serving import free_port, listening, serve
from tests.files import table

FILE = {"name": "mine.csv", "mimeType": "text/csv", "buffer": table().encode()}
WARNING = "blocks a cookie that uploads need"


@contextmanager
def course_page(visitor, folder, link="buckets?corpus=own"):
    """Opens a page that frames the app, and gives the frame once it asks for a file."""
    frame = f'<iframe src="{visitor.base}/{link}&embed=true" width="100%" height="760"></iframe>'
    (folder / "index.html").write_text(frame)
    port = free_port()
    with listening([sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port)], port, {}, folder):
        visitor.page.goto(f"http://localhost:{port}/")
        visitor.faults.remove(f"asked another host: http://localhost:{port}/")
        inside = visitor.page.frame_locator("iframe")
        inside.locator("[data-guarded]").wait_for(state="attached")
        yield inside


def status_of_upload(page, place):
    with page.expect_response("**/upload_file/**") as reply:
        place.locator("input[type=file]").set_input_files(FILE)
    return reply.value.status


def test_by_default_it_is_refused_and_the_page_offers_two_ways_that_work(visitor, tmp_path):
    with course_page(visitor, tmp_path) as inside:
        expect(inside.get_by_text(WARNING)).to_be_visible()
        assert status_of_upload(visitor.page, inside) == 403

        with visitor.page.context.expect_page() as opened:
            inside.get_by_role("link", name="in its own tab").click()
        alone = opened.value
        alone.locator("[data-guarded]").wait_for(state="attached")
        expect(alone.get_by_text(WARNING)).to_be_hidden()
        assert status_of_upload(alone, alone) == 204
        expect(alone.get_by_text("6 texts, 2 labels")).to_be_visible()
        alone.close()

        inside.get_by_label("Pasted text").fill("One text\nAnd another")
        inside.get_by_role("button", name="Use this text").click()
        expect(inside.get_by_text("2 texts, no labels")).to_be_visible()


@pytest.mark.parametrize("tab", ["lecture", "answers"])
def test_a_teacher_gets_the_same_warning(visitor, tmp_path, tab):
    with course_page(visitor, tmp_path, f"teach?tab={tab}") as inside:
        expect(inside.get_by_text(WARNING)).to_be_visible()


def test_with_the_manuals_settings_it_is_taken(new_visitor, tmp_path):
    with serve("--server.xsrfCookieSameSite=none", "--server.xsrfCookiePartitioned=true") as server:
        visitor = new_visitor(server.url)
        with course_page(visitor, tmp_path) as inside:
            expect(inside.get_by_text(WARNING)).to_be_hidden()
            assert status_of_upload(visitor.page, inside) == 204
            expect(inside.get_by_text("6 texts, 2 labels")).to_be_visible()
