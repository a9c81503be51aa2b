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


def test_a_wrong_choices_reply_never_becomes_the_explanation():
    app = visit("teacher", "teach")
    lecture = "---\nlooplab: 1\n---\n## A\nWhich?\n- [x] 1\n- [ ] 2\n  > No, too large.\n\n> Because.\n"
    run_with(app, "looplab.lecture", "stored", {"text": lecture, "blocked": False})
    app.radio("edit-right--0").set_value("b").run()
    question = app.session_state["draft"].lecture.steps[0].question
    assert (question.is_right("b"), question.explanation) == (True, "Because.")
    assert "its reply was removed" in app.warning[0].value


def test_a_tabs_runs_and_uploads_belong_to_its_browser():
    assert visit("00ff", "teach").session_state["page"].visitor.owner.name == "00ff"


def test_typed_text_counts_even_if_its_callback_was_dropped():
    """Writing to the state gives a box its new text with no callback, as the next request does."""
    teacher, student = visit("writer", "teach"), visit("reader", "")
    lecture = "---\nlooplab: 1\n---\n## A\nOld.\n\n## B\nOther.\n"
    run_with(teacher, "looplab.lecture", "stored", {"text": lecture, "blocked": False})
    teacher.run().session_state["edit-text--0"] = "New."
    teacher.run().button("open-step-2").click().run()
    assert [step.text for step in teacher.session_state["draft"].lecture.steps] == ["New.", "Other."]

    student.session_state["record"] = True
    student.run().session_state["name"] = "Noor"
    student.session_state["record"] = True
    assert student.run().session_state["progress"].name == "Noor"


def test_text_whose_callback_was_dropped_follows_its_step_when_that_is_moved():
    teacher = visit("mover", "teach")
    lecture = "---\nlooplab: 1\n---\n## A\nOld.\n\n## B\nOther.\n"
    run_with(teacher, "looplab.lecture", "stored", {"text": lecture, "blocked": False})
    teacher.run().session_state["edit-text--0"] = "New."
    next(button for button in teacher.button if button.label == "Move down").click().run()
    assert [step.text for step in teacher.session_state["draft"].lecture.steps] == ["Other.", "New."]


def test_two_entries_in_one_request_leave_an_equal_step_alone():
    teacher = visit("twins", "teach")
    lecture = "---\nlooplab: 1\n---\n## A\nOld.\n\n## A\nOld.\n"
    run_with(teacher, "looplab.lecture", "stored", {"text": lecture, "blocked": False})
    teacher.run().button("open-step-2").click().run()
    teacher.text_input("edit-title--0").set_value("B")
    teacher.text_area("edit-text--0").set_value("New.").run()
    steps = teacher.session_state["draft"].lecture.steps
    assert [(step.title, step.text) for step in steps] == [("A", "Old."), ("B", "New.")]
