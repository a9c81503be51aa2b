"""What the projector and the students' pages show in a room."""

import json

import pytest

from looplab.lessons.kit.classroom import lecture_link
from looplab.lessons.kit.classroom.room_bar import headline
from looplab.lessons.kit.declare.lecture import Lecture
from looplab.lessons.server.rooms import ROOMS
from tests.classes import TIMERS, Tab
from tests.pages import link_of, move, open_page, run_with, visit

FIRST = TIMERS.steps[1].question


def shown(app):
    assert not app.exception
    kinds = (app.markdown, app.info, app.success, app.warning, app.caption)
    return " ".join(
        [*(each.value for kind in kinds for each in kind), *(h.proto.body for h in app.get("html"))]
    )


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception
    return app


def answer(app, choice):
    app.radio[0].set_value(choice)
    return press(app, ("Check my answer", "Predict and run"))


def with_draft(app, lecture):
    app.session_state["draft"].change(lecture)
    return app.run()


@pytest.fixture
def room():
    room = ROOMS.open("the host")
    yield room
    room.close(room.host)


@pytest.fixture
def host(room):
    return visit(room.host, "pacing", lecture=lecture_link.pack(TIMERS), step=2, room=room.code)


def student(room, name="ada"):
    return visit(name, "pacing", room=room.code, **room.place.query)


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ({"lecture": lecture_link.pack(TIMERS), "step": 2}, "A minute"),
        ({"experiment": "sleep-or-period"}, "Every 535 ms"),
    ],
    ids=["question", "experiment"],
)
def test_the_projector_and_the_verdicts_before_and_after_the_reveal(room, query, marked):
    host = visit(room.host, "pacing", room=room.code, **query)
    question = room.place.question
    right = next(each.key for each in question.options if each.text == marked)
    wrong = next(each.key for each in question.options if each.text != marked)
    ada, ben = answer(student(room), right), answer(student(room, "ben"), wrong)
    assert "2 voted" in shown(host.run())
    assert "<b>1</b>" not in shown(host)
    assert "✓" not in shown(host)
    assert shown(press(host, "Show the counts")).count("<b>1</b>") == 2
    assert "✓" not in shown(host)
    for page in (ada, ben):
        assert "Your answer is in" in shown(page.run())
        assert marked not in shown(page)
    assert headline(room, Tab("ada").seat, question.id) == ""

    press(host, "Reveal")
    assert [each.value for each in host.markdown if "✓" in each.value] == [f"{marked}\u00a0**✓**"]
    for name, page, verdict, other in [
        ("ada", ada, "You were right", "Not quite"),
        ("ben", ben, "Not quite", "You were right"),
    ]:
        assert verdict in shown(page.run())
        assert other not in shown(page)
        assert headline(room, Tab(name).seat, question.id) == f"{verdict}."


def test_neither_next_nor_leaving_lets_a_student_answer(room, host):
    ada = press(student(room), "Next")
    assert "has not asked this question yet" in shown(ada)
    press(ada, "Leave the room")
    assert "has not asked this question yet" in shown(ada)
    assert "Check my answer" not in [button.label for button in ada.button]
    assert "The class is voting" in shown(press(ada, "Back"))
    assert not ada.radio
    assert "Your answer is in" in shown(answer(press(ada, "Return to the room"), "a"))


def test_a_students_own_lecture_gets_no_hidden_answer(room, host):
    ada = with_draft(student(room), Lecture("Mine", ()))
    press(ada, "Add to my lecture")
    press(host, "Reveal")
    press(ada.run(), "Add to my lecture")
    assert [step.question for step in ada.session_state["draft"].lecture.steps] == [None, FIRST]


def test_a_students_teach_page_offers_their_own_draft_and_not_the_rooms(room, host):
    ada = with_draft(student(room), Lecture("Mine", ()))
    ada.switch_page("teach/page.py").query_params.update(tab="class", room=room.code)
    assert "This lecture has no steps yet" in shown(ada.run())


def test_a_step_back_keeps_the_vote_open_and_a_step_on_ends_it(room, host):
    ada = answer(student(room), "b")
    assert "A vote is still open" in shown(press(host, "Back"))
    assert link_of(ada.run())["step"] == "1"
    assert "Your answer is in" in shown(press(ada, "Next"))
    for label in ("Next", "Next", "Back"):
        press(host, label)
    assert "You were right" in shown(ada.run())


def test_a_phone_that_wakes_with_an_old_address_goes_to_the_open_vote(room, host):
    address = link_of(student(room))
    press(host, "Next")
    assert link_of(visit("ada", "pacing", **address))["step"] == "3"


def test_present_after_a_preview_and_in_the_middle_of_a_class(room):
    host = with_draft(visit(room.host, "teach", room=room.code), TIMERS)
    assert "room" not in link_of(press(host, "Preview as a student"))
    assert room.place is None
    press(host.switch_page("pacing/page.py"), "Back to Teach")
    for number in (1, 2):
        host.switch_page("teach/page.py").query_params["tab"] = "class"
        press(host.run(), "Present")
        assert (link_of(host)["room"], room.place.query["step"]) == (room.code, str(number))
        press(host.switch_page("pacing/page.py"), "Next")
        press(host, "Back to Teach")


def test_a_reload_finds_the_tallies_of_a_closed_room(room, host):
    answer(student(room), "b")
    press(press(host, "QR code and room"), "Close the room")
    later = visit(room.host, "teach", tab="class")
    stored = host.session_state["saved rooms"].record.stored()
    run_with(later, "looplab.rooms", "stored", {"text": stored, "blocked": False})
    assert json.loads(stored)["version"] == 1
    assert f"Tallies of room {room.code}" in [button.label for button in later.run().button]


def test_the_goals_box_agrees_with_the_record():
    def state():
        return "Goal reached" in shown(app), app.session_state["progress"].of("first-step").goal

    app = press(open_page("adam", experiment="first-step", epsilon=5), "Skip")
    assert state() == (False, False)
    for epsilon, reached in [(1e-8, False), (5, True), (1e-8, True)]:
        move(app, "epsilon", epsilon)
        assert state() == (reached, reached)


def test_a_long_reason_is_refused_and_stays_in_its_box():
    app = open_page("adam", experiment="first-step")
    app.text_input("why-first-step").set_value("x" * 301)
    assert "301 characters" in shown(press(app, "Skip"))
    assert app.text_input("why-first-step").value == "x" * 301
    assert not app.text_input("why-first-step").max_chars
    app.text_input("why-first-step").set_value("x" * 300)
    assert press(app, "Skip").session_state["progress"].of("first-step").first.why == "x" * 300


def test_a_student_cannot_present_the_rooms_lecture_in_a_room_of_their_own(room, host):
    ada = press(student(room, "eve"), "Leave the room")
    press(press(ada, "Share"), "Open a room")
    own = ROOMS.hosted_by("eve")
    own.close("eve")
    assert "Reveal" not in [button.label for button in ada.button]
    assert own.lecture is None


def test_the_next_room_keeps_votes_that_came_while_the_host_had_no_tab(room, host):
    answer(student(room), "b")
    later = press(press(visit(room.host, "pacing"), "Share"), "Open a room, and close")
    ROOMS.hosted_by(room.host).close(room.host)
    run_with(later, "looplab.rooms", "stored", {"text": None, "blocked": False})
    assert later.session_state["saved rooms"].record.codes_with_votes() == [room.code]
