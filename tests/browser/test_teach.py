"""An instructor builds a lecture and teaches it."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.serving import free_port, serve
from looplab.lessons.kit.classroom.lecture_format import NO_REPLY, read_lecture
from looplab.lessons.kit.classroom.lecture_link import pack
from looplab.lessons.kit.declare.experiment import Option
from looplab.lessons.kit.declare.lecture import Lecture, Pointer, Question, Step
from tests.browser.checks import too_wide
from tests.scenes import rows_of

LOSS = "x^2 + 3*y^2"
SHORT = "---\nlooplab: 1\ntitle: Short\n---\n## First\n/pacing\n\nHow many?\nanswer: 3\n"


def go_to(visitor, page):
    visitor.page.get_by_test_id("stHeader").get_by_role("link", name=page).click()
    visitor.page.wait_for_url(f"**/{page.lower()}*")
    visitor.settle()


def steps(visitor):
    return visitor.control("step-list").get_by_role("button")


def open_step(teacher, number):
    teacher.control(f"open-step-{number}").get_by_role("button").click()
    teacher.sees(f"Title of step {number}")


def upload(visitor, name, data):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    visitor.page.locator("input[type=file]").set_input_files(file)


def stored(visitor, text):
    visitor.page.wait_for_function("text => localStorage['looplab.lecture']?.includes(text)", arg=text)


@pytest.fixture
def teacher(visitor):
    """With a draft of one step."""
    upload(visitor.open("teach", stage=False), "short.md", SHORT.encode())
    stored(visitor, "First")
    return visitor


def build_six_steps(teacher):
    teacher.open("teach", stage=False).button("Start a lecture").click()
    teacher.box("lecture-title").fill("My own loss")
    teacher.control("adding").get_by_role("link", name="Adam").click()
    teacher.stage.wait_for()
    teacher.type("loss", LOSS)
    for number, rate in enumerate(("0.01", "0.02", "0.05", "0.1", "0.2", "0.3"), 1):
        teacher.box("lr").fill(rate)
        teacher.button("Add to my lecture").click()
        teacher.sees(f"Added as step {number}")
    go_to(teacher, "Teach")
    open_step(teacher, 1)
    teacher.box("edit-text").fill("## Look\nThe loss is $x^2 + 3y^2$.")
    teacher.button("Add a question with choices").click()
    teacher.type("edit-question", "Which weight falls faster?")
    teacher.type("edit-choice-a", "The first")
    teacher.type("edit-choice-b", "Neither")
    teacher.choose("edit-right", "B")
    open_step(teacher, 2)
    teacher.button("Add a question with a number").click()
    teacher.type("edit-question", "How long is the first step?")
    teacher.box("edit-answer").fill("0.02")
    return read_lecture(teacher.download("Download").decode())


def start_class(teacher, students):
    teacher.button("Open a room").click()
    teacher.sees("Students scan this QR code")
    for student in students:
        student.open(stage=False).page.get_by_placeholder("Room code").fill(teacher.link["room"])
        student.button("Join").click()
        student.sees("You are in room")
    teacher.button("Present").click()
    teacher.sees(f"0 voted, and {len(students)} joined")


def vote(student, choice):
    student.control("step-question").get_by_text(choice).click()
    student.button("Check my answer").click()
    student.sees("Your answer is in")


def handed_in(student):
    home = student.second_tab().open(stage=False)
    home.page.get_by_text("All experiments").click()
    data = home.download("my answers")
    home.page.close()
    return data, [
        (row["prediction"], row["right"]) for row in rows_of(data) if row["lesson"] == "My own loss"
    ]


def test_six_steps_on_a_typed_loss_with_two_questions_for_two_classes(new_visitor):
    teacher, ada, ben = (new_visitor() for _ in range(3))
    lecture = build_six_steps(teacher)
    assert [step.query["loss"] for step in lecture.steps] == [LOSS] * 6
    assert [step.query["lr"] for step in lecture.steps] == ["0.01", "0.02", "0.05", "0.1", "0.2", "0.3"]
    assert (lecture.title, lecture.steps[0].text) == ("My own loss", "## Look\nThe loss is $x^2 + 3y^2$.")

    teacher.button("Next: run a class").click()
    start_class(teacher, [ada, ben])
    first_room = teacher.link["room"]
    vote(ada, "Neither")
    vote(ben, "The first")
    assert ada.link == {"lecture": "room", "step": "1", "room": first_room}
    expect(ada.box("loss")).to_have_value(LOSS)
    assert handed_in(ada)[1] == [("Neither", "")]
    assert '"yes"' not in ada.page.evaluate("localStorage['looplab.progress']")
    teacher.button("Reveal").click()
    ada.sees("You were right")
    ben.sees("Not quite")
    teacher.button("Next").click()
    ada.page.get_by_placeholder("a number").fill("0.5")
    ada.button("Check my answer").click()
    teacher.sees("1 voted")
    for number in range(3, 7):
        teacher.button("Next").click()
        teacher.sees(f"Step {number} of 6")
    for student in (ada, ben):
        student.sees("Step 6 of 6")
    file, rows = handed_in(ada)
    assert rows == [("Neither", "yes"), ("0.5", "no")]

    teacher.button("Back to Teach").click()
    teacher.button("Close the room").click()
    start_class(teacher, [ben])
    assert teacher.link["room"] != first_room
    vote(ben, "Neither")
    teacher.sees("1 voted")

    teacher.button("Back to Teach").click()
    teacher.tab("Set homework")
    assert b'type="numerical"' in teacher.download("Moodle XML")
    teacher.tab("Keys and answers")
    assert b"Answer key" in teacher.download("Answer key")
    upload(teacher, "ada.csv", file)
    expect(teacher.page.locator(".preview td")).to_have_text(["", "ada.csv", "2", "1", "0"])


def test_two_tabs_share_a_draft_that_survives_a_reload(teacher):
    other = teacher.second_tab().open("layouts")
    other.button("Add to my lecture").click()
    expect(steps(teacher)).to_have_count(2)
    teacher.box("edit-title").fill("Renamed")
    teacher.button("Move down").click()
    other.button("Add to my lecture").click()
    expect(steps(teacher)).to_have_count(3)
    stored(teacher, "Renamed")
    teacher.page.reload()
    expect(steps(teacher)).to_have_count(3)
    expect(steps(teacher).filter(has_text="Renamed")).to_have_count(1)


def test_a_draft_survives_a_restart(new_visitor):
    port = free_port()
    with serve(port=port) as first:
        teacher = new_visitor(first.url).open("teach", stage=False)
        teacher.control("copy-optimizers").get_by_role("button").click()
        stored(teacher, "Fifty minutes")
    with serve(port=port):
        teacher.open("adam", lecture="draft", step=1).sees("Step 1 of 9")


def test_a_mistake_is_shown_and_the_draft_stays(teacher):
    teacher.type("edit-answer", "1,250")
    teacher.sees("This is not saved yet")
    expect(teacher.box("edit-answer")).to_have_value("1,250")
    teacher.page.get_by_text("Replace or delete").click()
    upload(teacher, "bad.md", SHORT.replace("/pacing", "/pacing?mode=fast").encode())
    teacher.sees("Line 6")
    assert read_lecture(teacher.download("Download").decode()) == read_lecture(SHORT)


def test_a_draft_from_a_later_version_is_left_untouched(visitor):
    later = SHORT.replace("looplab: 1", "looplab: 2")
    visitor.open("pacing").page.evaluate("text => localStorage['looplab.lecture'] = text", later)
    visitor.open("teach", stage=False).sees("it is left as it is")
    assert visitor.download("Download").decode() == later
    assert visitor.page.evaluate("localStorage['looplab.lecture']") == later


def test_sharing_a_draft_gives_students_the_lecture_and_its_bare_address_says_why_not(new_visitor, teacher):
    teacher.button("Preview as a student").click()
    teacher.sees("Step 1 of 1")
    student = new_visitor().open("pacing", **teacher.link)
    student.sees("only its teacher's browser has")
    expect(student.button("Add to my lecture")).to_have_count(0)
    teacher.button("Share").click()
    teacher.sees("It also holds the answers")
    student.page.goto(teacher.page.locator(".copy input").input_value())
    student.sees("How many?")


def test_the_editor_fits_a_phone(new_visitor):
    teacher = new_visitor(phone=True).open("teach", stage=False)
    upload(teacher, "short.md", SHORT.encode())
    teacher.sees("Title of step 1")
    assert not too_wide(teacher.page)


def test_a_strangers_lecture_runs_nothing_and_fetches_nothing(visitor, server):
    picture, asked = f"{server.url}/not-ours.png", []
    line = (
        f'<b id="raw">bold</b><script>alert(1)</script><img src="{picture}" onerror="alert(2)"> '
        f"![a]({picture}) ![b][ref] [c](javascript:alert(3)) [d][code] <javascript:alert(4)> "
        f"[e](JaVa&#115;cript:alert(6)) $\\href{{javascript:alert(7)}}{{f}} \\includegraphics{{{picture}}}$"
    )
    defined = f"{line}\n\n[ref]: {picture}\n[code]: javascript:alert(5)"
    diagram = f'flowchart TD\n  A@{{ img: "{picture}" }}'
    names = ("mermaid", " Mermaid", "&#109;ermaid")
    text = defined + "".join(f"\n\n```{name}\n{diagram}\n```" for name in names)
    options = (Option("a", f"Wrong {line}", defined), Option("b", line), Option("c", "Other", NO_REPLY))
    question = Question(line, options, explanation=defined)
    step = Step(line, text, "adam", pointer=Pointer("Loss", "", line), question=question)
    visitor.page.on("request", lambda request: asked.append(request.url))

    def nothing_took_effect():
        visitor.settle()
        links = visitor.page.locator("a[href]").evaluate_all("all => all.map(each => each.protocol)")
        assert "javascript:" not in links
        expect(visitor.page.locator("#raw, [onerror], img[src*=not-ours]")).to_have_count(0)
        assert picture not in asked

    visitor.open("adam", lecture=pack(Lecture(line, (step,))), step=1)
    for place in (
        visitor.page.locator("h1"),
        visitor.control("step-text").locator("h2").first,
        visitor.stage,
    ):
        expect(place).to_contain_text('<b id="raw">')
    expect(visitor.control("step-text").get_by_test_id("stCode")).to_have_count(len(names))
    nothing_took_effect()
    visitor.page.get_by_role("radio").first.press("Space")
    visitor.button("Check my answer").click()
    visitor.sees("Not quite")
    nothing_took_effect()


def test_homework_is_what_the_boxes_show_also_after_a_reload(visitor):
    visitor.open("teach", stage=False, tab="homework")
    visitor.box("homework-variants").fill("3")
    sheet = visitor.download("Sheet to print")
    visitor.page.reload()
    visitor.page.locator("[data-guarded]").wait_for(state="attached")  # its script takes a file's press
    key = visitor.download("Key to the sheet")
    assert sheet.count(b"<article>") == key.count(b"<article>") == 3
    assert all(paragraph in key for paragraph in re.findall(rb"<p>.*?</p>", sheet))
    downloads = []
    visitor.page.on("download", lambda download: downloads.append(download))
    visitor.box("homework-variants").fill("150")
    visitor.button("Sheet to print").click()
    visitor.sees("from 1 to 100")
    visitor.settle()
    assert downloads == []


def test_a_large_file_among_the_handed_in_ones_is_named(visitor):
    small = b"name,lesson,experiment,prediction,right,why,goal_met\nAda,pacing,two-timers,A,no,,yes\n"
    files = {"ada.csv": small, "large.csv": small * 20_000}
    visitor.open("teach", stage=False, tab="answers").page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/csv", "buffer": data} for name, data in files.items()]
    )
    expect(visitor.page.locator(".preview td")).to_have_text(["Ada", "ada.csv", "1", "0", "1"])
    visitor.sees("large.csv was left out. It is larger than 1 MB.")
