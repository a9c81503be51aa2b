"""A host and a class, each in a browser of their own."""

import pytest
from playwright.sync_api import expect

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
    expect(host.page.locator(".tally b")).to_have_text(["1", "1", "0"])
    host.sees("2 voted, and 2 joined")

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


@pytest.mark.parametrize("leave", [close_room, lambda host: host.page.close()], ids=["closes", "disappears"])
def test_nobody_waits_for_a_host_who_has_left(host, student, leave):
    student.predict("Every 535 ms")
    student.sees("Your answer is in")
    leave(host)
    expect(student.control("outcome")).to_contain_text("You were right", timeout=90_000)


def test_a_student_whose_room_is_gone_carries_on(visitor):
    visitor.open("pacing", stage=False, experiment="sleep-or-period", room="GONE1")
    visitor.sees("carry on alone")
    visitor.predict("Every 535 ms")
    expect(visitor.summary).to_contain_text("535")


def test_an_upload_reaches_the_room_only_once_its_host_shares_it(new_visitor):
    host = new_visitor().open("buckets", corpus="own")
    file = {
        "name": "ours.txt",
        "mimeType": "text/plain",
        "buffer": b"a warm film\nfar too long and dull\nfine\n",
    }
    host.page.locator("input[type=file]").set_input_files(file)
    host.sees("3 texts")
    student = new_visitor().open(stage=False, room=open_room(host))
    student.sees("there are none now")
    expect(student.page.get_by_text("3 texts")).to_have_count(0)
    host.button("QR code and room").click()
    host.button("Share my texts").click()
    student.sees("3 texts")
    host.button("Stop sharing").click()
    student.sees("there are none now")
