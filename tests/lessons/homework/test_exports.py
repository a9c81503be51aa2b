"""Reads each file by the paths that its importer reads."""

import io
import re
from decimal import Decimal
from html import unescape
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest

from looplab.engine import InputError
from looplab.lessons.teach.homework import paper
from looplab.lessons.teach.homework.assignment import Assignment
from looplab.lessons.teach.homework.canvas import canvas_zip
from looplab.lessons.teach.homework.form import KINDS
from looplab.lessons.teach.homework.moodle import moodle_xml
from tests.lessons.homework.student import solve
from tests.pages import link_of, open_page

SITE = "https://example.edu/a&b'/"
HOMEWORK = Assignment(list(KINDS.values()), 987654, 3, SITE)


def cases():
    return [(kind, question) for kind, questions in HOMEWORK.questions.items() for question in questions]


def check_texts(question, asked, feedback):
    assert all(paragraph in unescape(asked) for paragraph in question.text)
    assert all(line in unescape(feedback) for line in question.working)
    assert unescape(re.search('href="(.*?)"', feedback)[1]) == question.link(SITE)
    assert question.link(SITE).startswith(f"{SITE}{question.path}?")


def test_moodle_files_each_kind_under_a_category_of_its_own():
    quiz = fromstring(moodle_xml(HOMEWORK))
    assert quiz.tag == "quiz"
    assert [each.get("type") for each in quiz] == ["category", *["numerical"] * 3] * len(KINDS)
    paths = [each.text.split("/") for each in quiz.findall("question/category/text")]
    assert paths == [["$course$", "top", "Loop Lab homework, seed 987654", k.title] for k in KINDS.values()]


def test_moodle_marks_the_answer_right_and_replies_to_each_mistake():
    elements = fromstring(moodle_xml(HOMEWORK)).findall("question[@type='numerical']")
    for (kind, question), element in zip(cases(), elements, strict=True):
        assert element.findtext("name/text").startswith(kind.title)
        check_texts(
            question, *(element.findtext(f"{tag}/text") for tag in ("questiontext", "generalfeedback"))
        )
        for mistake in None, *question.mistakes:
            typed = round(solve(kind.key, question, mistake=mistake), 3)
            (matched,) = [
                answer
                for answer in element.findall("answer")
                if abs(float(answer.findtext("text")) - typed) <= float(answer.findtext("tolerance"))
            ]
            assert matched.get("fraction") == ("0" if mistake else "100")
            assert (mistake.text if mistake else "right") in unescape(matched.findtext("feedback/text"))


def canvas_quiz(assignment):
    archive = ZipFile(io.BytesIO(canvas_zip(assignment)))
    resource = fromstring(archive.read("imsmanifest.xml")).find("{*}resources/{*}resource")
    assert resource.get("type") == "imsqti_xmlv1p2"
    return fromstring(archive.read(resource.find("{*}file").get("href")))


def test_canvas_picks_one_question_from_the_group_of_each_kind():
    groups = canvas_quiz(HOMEWORK).findall("{*}assessment/{*}section/{*}section")
    assert [group.get("title") for group in groups] == [kind.title for kind in KINDS.values()]
    for group in groups:
        assert group.findtext("{*}selection_ordering/{*}selection/{*}selection_number") == "1"
        assert len(group.findall("{*}item")) == 3


def test_canvas_marks_the_answer_right_and_each_mistake_wrong():
    for (kind, question), item in zip(cases(), canvas_quiz(HOMEWORK).findall(".//{*}item"), strict=True):
        fields = {field[0].text: field[1].text for field in item.findall(".//{*}qtimetadatafield")}
        assert fields["question_type"] == "numerical_question"
        feedback = item.findtext("{*}itemfeedback[@ident='general_fb']//{*}mattext")
        check_texts(question, item.findtext("{*}presentation//{*}mattext"), feedback)
        (either,) = item.findall(".//{*}or")  # every one would get full marks
        exact, low, high = (
            Decimal(either.findtext(f".//{{*}}var{test}")) for test in ("equal", "gte", "lte")
        )
        assert exact == round(exact, 4)
        assert high - exact == exact - low == Decimal(str(question.tolerance))
        for mistake in None, *question.mistakes:
            typed = Decimal(f"{solve(kind.key, question, mistake=mistake):.3f}")
            assert (abs(typed - exact) <= high - exact) == (mistake is None)


def test_canvas_identifiers_repeat_neither_in_a_file_nor_in_another_assignment():
    other = Assignment([KINDS["period"]], 1, 3, SITE)
    elements = [each for one in (HOMEWORK, other) for each in canvas_quiz(one).iter()]
    names = [each.get("ident") for each in elements if each.get("title")]
    assert len(names) == len(set(names)) == (1 + 4 * len(KINDS)) + (1 + 4)


def test_the_sheet_holds_no_answer_and_the_key_holds_each_under_its_version():
    sheet, key = (unescape(write(HOMEWORK)).split("<article>")[1:] for write in (paper.sheet, paper.key))
    assert len(sheet) == len(key) == 3
    for questions in HOMEWORK.questions.values():
        for question, page, key_page in zip(questions, sheet, key, strict=True):
            assert question.text[0] in page
            assert question.working[-1] in key_page
            assert question.working[-1] not in page
    assert not re.search("href|The answer is", "".join(sheet))
    assert all("Seed 987654." in page for page in sheet + key)


@pytest.mark.parametrize("site", ["", "example.edu", "javascript:alert(1)", "https://a.edu/?x=1", "http://["])
def test_an_address_that_would_break_the_links_is_refused(site):
    with pytest.raises(InputError, match="home page"):
        Assignment([KINDS["period"]], 0, 1, site)


def test_each_question_shows_a_number_as_the_course_site_reads_it():
    moodle = fromstring(moodle_xml(HOMEWORK)).findall("question/questiontext/text")
    canvas = canvas_quiz(HOMEWORK).findall(".//{*}presentation//{*}mattext")
    for (_, question), asked in zip(cases() * 2, moodle + canvas, strict=True):
        assert ("as in -12.345." if question.tolerance else "as in 12345.") in asked.text


def test_the_choices_are_in_the_link_and_outlast_a_visit_to_another_page():
    app = open_page("teach", tab="homework")
    seed = link_of(app)["seed"]
    app.text_input("homework-variants").set_value("3").run()
    app.get("button_group")[0].set_value(["adam"]).run()
    chosen = {"tab": "homework", "seed": seed, "variants": "3", "kinds": "adam"}
    assert link_of(app) == chosen
    assert open_page("teach", **chosen).text_input("homework-seed").value == seed
    app.query_params = {"tab": "homework"}
    assert link_of(app.run()) == chosen


@pytest.mark.parametrize(
    ("query", "notice"),
    [
        ({"variants": "150"}, "variants must be a whole number from 1 to 100"),
        ({"variants": "2.5"}, "variants must be a whole number"),
        ({"seed": "-1"}, "seed must be a whole number from 0 to 999999"),
        ({"kinds": ""}, "at least one kind"),
    ],
)
def test_no_file_is_offered_while_a_choice_is_wrong(query, notice):
    app = open_page("teach", tab="homework", **query)
    assert not [button for button in app.button if "download" in (button.key or "")]
    assert any(notice in each.proto.body for each in app.get("html"))
