"""A press that matters in a class counts, even if a callback starts the same run again."""

from looplab.lessons.server.rooms import ROOMS
from tests.pages import link_of, open_page, run_with, visit


def press(app, label):
    """The page answers the browser's question whether it has caught up by calling `link.rerun()`."""
    next(button for button in app.button if button.label.startswith(label)).click()
    run_with(app, "-presses", "asked", label)


def test_next_and_back():
    app = open_page("pacing", step=1)
    press(app, "Next")
    assert link_of(app) == {"step": "2"}
    press(app, "Back")
    assert link_of(app) == {"step": "1"}


def test_opening_joining_leaving_and_closing_a_room():
    host, student = visit("the host", "teach", tab="class"), visit("a student", "")
    press(host, "Open a room")
    code = link_of(host)["room"]
    student.text_input("typed-code").set_value(code.lower())
    press(student, "Join")
    assert link_of(student) == {"room": code}
    press(student, "Leave the room")
    assert link_of(student) == {}
    press(host, "Close the room")
    assert ROOMS.find(code) is None
