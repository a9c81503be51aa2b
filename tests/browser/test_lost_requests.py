"""The page's own requests to Streamlit may be joined, or dropped for the next one. The page carries on."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from looplab.lessons.kit.classroom.lecture_format import read_lecture
from tests.browser.test_rooms import open_room
from tests.browser.test_teach import open_step, stored, upload
from tests.browser.visitor import PATIENCE


class Wire:
    """Stands in a visitor's websocket, and holds back the requests that contain `word` while `holds`."""

    def __init__(self, visitor, word):
        self.word, self.holds, self.held, self.page = word, True, [], visitor.page
        self.page.route_web_socket("**/stream", self._connect)

    def _connect(self, browser):
        self.server = browser.connect_to_server()
        browser.on_message(self._pass_on)

    def _pass_on(self, request):
        if self.holds and self.word in request:
            self.held.append(request)
        else:
            self.server.send(request)

    def reopen(self):
        """Waits until it has held a request, and lets the later ones through."""
        for _ in range(PATIENCE // 50):
            if self.held:
                break
            self.page.wait_for_timeout(50)
        assert self.held
        self.holds = False


def test_the_browser_says_again_what_it_has_stored(visitor):
    wire = Wire(visitor, b'"stored"')
    visitor.open("teach", stage=False, tab="class")
    wire.reopen()
    expect(visitor.button("Open a room")).to_be_enabled()


def test_the_hosts_tab_says_again_which_it_is(visitor):
    wire = Wire(visitor, b'"told"')
    open_room(visitor.open("pacing", stage=False, step=1))
    wire.reopen()
    visitor.page.wait_for_function("localStorage['looplab.rooms']?.match(/tab.:.\\d/)")


@pytest.mark.parametrize(
    ("pressed", "result"),
    [(".st-key-guide button", "Step 1 of"), (".st-key-tabs [role=tab]:last-of-type", "How it works")],
)
def test_a_press_at_the_moment_of_a_report_is_drawn(visitor, pressed, result):
    visitor.open("pacing").rest()
    visitor.page.evaluate(
        """async (pressed) => {
            localStorage["looplab.progress"] += " "; // the same record, so its report changes nothing
            dispatchEvent(new StorageEvent("storage", { key: "looplab.progress" }));
            await null; // the report goes first, and Streamlit has not sent it yet
            document.querySelector(pressed).click();
        }""",
        pressed,
    )
    visitor.sees(result)


class SlowAnswers:
    """Stands in a visitor's websocket. Each request has what the widgets showed when it was sent."""

    def __init__(self, visitor):
        self.held = None
        visitor.page.route_web_socket("**/stream", self._connect)

    def _connect(self, browser):
        self.browser = browser
        browser.connect_to_server().on_message(self._pass_on)

    def _pass_on(self, answer):
        self.browser.send(answer) if self.held is None else self.held.append(answer)

    @contextmanager
    def holding(self):
        self.held = []
        yield
        answers, self.held = self.held, None
        assert answers
        for answer in answers:
            self.browser.send(answer)


def test_quick_presses_in_the_editor_copy_no_steps_words_into_another(visitor):
    lecture = "---\nlooplab: 1\n---\n## One\nText 1.\n\n## Two\nText 2.\n\n## Three\nText 3.\n"
    answers = SlowAnswers(visitor)
    upload(visitor.open("teach", stage=False), "three.md", lecture.encode())
    stored(visitor, "Three")
    open_step(visitor, 1)
    visitor.settle()
    with answers.holding():
        for number in (2, 3, 2):
            visitor.control(f"open-step-{number}").get_by_role("button").click()
            visitor.page.wait_for_timeout(700)
    visitor.sees("Title of step 2")
    visitor.settle()
    visitor.type("lecture-title", "Checked")
    stored(visitor, "Checked")
    draft = visitor.page.evaluate("localStorage['looplab.lecture']").partition("<!-- edits")[0]
    assert read_lecture(draft).steps == read_lecture(lecture).steps
    expect(visitor.box("edit-text")).to_have_value("Text 2.")
