"""A host and a class, each in a browser of their own."""

import json

import pytest
from playwright.sync_api import expect

from benchmarks.serving import serve
from looplab.lessons.kit.classroom.lecture_link import pack
from tests.browser.proxy import in_front_of
from tests.classes import TIMERS
from tests.scenes import rows_of


def open_room(host):
    host.button("Share").click()
    host.button("Open a room").click()
    host.sees("joined")
    return host.link["room"]


@pytest.fixture
def host(new_visitor):
    """Asking the first question of the pacing lesson."""
    visitor = new_visitor().open("pacing", stage=False, experiment="sleep-or-period")
    open_room(visitor)
    return visitor


@pytest.fixture
def student(new_visitor, host):
    return new_visitor().open("pacing", stage=False, **host.link)


def close_room(host):
    host.button("QR code and room").click()
    host.button("Close the room").click()
    host.sees("has closed")


def test_a_vote_from_joining_to_the_tallies_and_then_the_next_class(new_visitor, host, student):
    second, first_code = new_visitor().open(stage=False), host.link["room"]
    second.page.get_by_placeholder("Room code").fill(first_code.lower())
    second.button("Join").click()
    student.predict("Every 535 ms")
    second.button("Skip").click()
    second.sees("You can still vote")
    second.predict("Every 500 ms")
    host.sees("2 voted, and 2 joined")
    expect(host.page.locator(".tally b")).to_have_text(["?"] * 3)
    host.button("Show the counts").click()
    expect(host.page.locator(".tally b")).to_have_text(["1", "1", "0"])

    student.page.reload()  # gives no second vote
    student.sees("Your answer is in")
    for each in (student, second):
        expect(each.stage).to_have_count(0)
        expect(each.button("Reveal")).to_have_count(0)

    host.page.keyboard.press("a")
    expect(second.control("outcome")).to_contain_text("Not quite")
    expect(second.summary).to_contain_text("535")
    expect(student.control("outcome")).to_contain_text("You were right")
    expect(host.summary).to_contain_text("535")
    expect(host.control("tally")).to_be_in_viewport(ratio=1)
    host.page.wait_for_function(
        "new Set([...document.querySelectorAll('.tally i')].map(bar => bar.offsetWidth)).size === 1"
    )

    host.button("QR code and room").click()
    tallies = {row["answer"]: (row["right"], row["votes"]) for row in rows_of(host.download("the tallies"))}
    assert tallies == {"Every 500 ms": ("no", "1"), "Every 535 ms": ("yes", "1"), "Every 465 ms": ("no", "0")}
    host.button("Close the room").click()
    student.sees("carry on alone")
    assert open_room(host) != first_code
    host.sees("0 voted, and 0 joined")
    expect(host.stage).to_have_count(0)
    host.page.wait_for_function("Object.keys(JSON.parse(localStorage['looplab.rooms']).rooms).length === 2")
    kept = rows_of(host.open("teach", stage=False, tab="class").download(f"Tallies of room {first_code}"))
    assert {row["answer"]: (row["right"], row["votes"]) for row in kept} == tallies


def test_students_follow_may_wander_and_come_back(new_visitor, host, student):
    student.predict("Every 535 ms")
    student.sees("Your answer is in")
    ahead = host.second_tab().open("adam", **host.link | {"experiment": "first-step"}, stage=False)
    ahead.sees("you can look ahead here")
    assert student.link["experiment"] == "sleep-or-period"

    host.button("Next experiment").click()  # without revealing
    student.page.wait_for_url("**experiment=two-timers**")
    student.page.go_back()
    expect(student.control("outcome")).to_contain_text("You were right")
    student.page.get_by_role("link", name="Layouts").click()
    student.page.wait_for_url("**/layouts**")
    host.button("Guide").click()
    host.sees("Step 1 of")
    student.sees("You are in room")
    assert "/layouts" in student.page.url
    student.button("Back to the class").click()
    student.sees("Step 1 of")
    host.button("Next").click()
    student.sees("Step 2 of")


def test_a_student_on_the_home_page_or_a_lesson_sees_the_room_and_follows(new_visitor):
    host = new_visitor().open(stage=False)
    code = open_room(host)
    students = [new_visitor().open(path, stage=False, room=code) for path in ("", "layouts")]
    for student in students:
        student.sees(f"You are in room {code}")
    host.page.get_by_role("link", name="Pacing").first.click()
    for student in students:
        student.page.wait_for_url("**/pacing**")


def test_neither_leaving_nor_the_csv_gives_the_answer_before_the_reveal(host, student):
    student.predict("Every 535 ms")
    student.button("Leave the room").click()
    expect(student.control("room-bar")).to_have_count(0)
    student.sees("Your answer is in")
    home = student.second_tab().open(stage=False)
    home.page.get_by_text("All experiments").click()
    row = next(row for row in rows_of(home.download("my answers")) if row["prediction"])
    assert (row["prediction"], row["right"]) == ("Every 535 ms", "")
    host.button("Reveal").click()
    student.sees("You were right")


def test_closing_the_room_ends_its_vote(host, student):
    student.predict("Every 535 ms")
    student.sees("Your answer is in")
    close_room(host)
    expect(student.control("outcome")).to_contain_text("You were right")


def test_after_a_restart_the_room_is_back_with_its_open_vote(new_visitor):
    with serve() as first:
        host = new_visitor(first.url).open("pacing", stage=False, lecture=pack(TIMERS), step=2)
        code = open_room(host)
        student = new_visitor(first.url).open(stage=False, room=code)
        student.page.get_by_test_id("stRadio").get_by_text("A minute").click()
        student.button("Check my answer").click()
        host.page.wait_for_function("localStorage['looplab.rooms']?.match(/voters.:{[^}]/)")
    with host.reconnection(student.reconnection(serve(port=first.port))):
        student.sees("Your answer is in")
        host.sees("1 voted, and 1 joined")
        host.button("Reveal").click()
        student.sees("You were right")
        host.button("Next").click()
        student.sees("Step 3 of")
        assert host.link["room"] == student.link["room"] == code


def test_a_tab_leads_after_a_reload_over_a_dead_connection_and_once_the_other_is_closed(new_visitor):
    with serve() as server, in_front_of(server.port) as proxy:
        host = new_visitor(proxy.url).open("pacing", stage=False, step=1)
        open_room(host)
        host.page.wait_for_function("localStorage['looplab.rooms']?.match(/tab.:.\\d/)")
        proxy.cuts += 1
        second = host.second_tab().open("pacing", stage=False, **host.link)
        second.sees("follows your other tab")
        host.page.reload()
        host.sees("0 joined")
        second.sees("follows your other tab")
        host.page.close()
        second.sees("0 joined")


def test_a_double_click_records_one_prediction(visitor):
    visitor.open("pacing", stage=False, experiment="sleep-or-period")
    visitor.page.get_by_test_id("stRadio").get_by_text("Every 535 ms").click()
    visitor.button("Predict and run").dblclick(delay=15)
    expect(visitor.summary).to_contain_text("535")
    visitor.page.wait_for_function("localStorage['looplab.progress'].includes('choice')")
    visitor.rest()
    record = json.loads(visitor.page.evaluate("localStorage['looplab.progress']"))
    assert len(record["experiments"]["sleep-or-period"]["predictions"]) == 1


def test_a_student_whose_room_is_gone_carries_on(visitor):
    visitor.open("pacing", stage=False, experiment="sleep-or-period", room="GONE1")
    visitor.sees("carry on alone")
    visitor.predict("Every 535 ms")
    expect(visitor.summary).to_contain_text("535")


def test_an_upload_reaches_those_who_follow_only_once_its_host_shares_it(new_visitor):
    host = new_visitor().open("teach", stage=False)
    host.button("Start a lecture").click()
    host.page.wait_for_function("localStorage['looplab.lecture']")
    student = new_visitor().open(room=open_room(host.open("buckets")))
    host.choose("corpus", "Your own text…")
    file = {"name": "ours.txt", "mimeType": "text/plain", "buffer": b"a warm film\nfar too long\nfine\n"}
    host.page.locator("input[type=file]").set_input_files(file)
    host.sees("The class can't see these texts")
    expect(student.page.get_by_text("3 texts")).to_have_count(0)
    host.button("Share them").click()
    student.sees("3 texts")
    host.sees("Your room can read it")

    host.button("Add to my lecture").click()
    host.sees("Added as step")
    host.page.get_by_role("link", name="Teach").click()
    host.tab("Run a class")
    host.button("Present").click()
    student.sees("Step 1 of 1")
    student.sees("3 texts")
    host.button("QR code and room").click()
    host.button("Stop sharing").click()
    student.sees("there are none now")
    host.button("Share my texts").click()
    student.sees("3 texts")
    host.sees("The room has your texts")
    host.settle()
    host.page.get_by_role("dialog").get_by_role("button", name="Close", exact=True).click()
    host.page.get_by_text("how it was read").click()
    host.button("Remove it from the server").click()
    student.sees("there are none now")
