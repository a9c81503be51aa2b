"""Moodle XML: a category for each kind, which holds its variants as numerical questions."""

from xml.etree.ElementTree import Element

from looplab.lessons.kit.classroom.exercise_text import asked, case_link, paragraphs, solution
from looplab.lessons.kit.declare.exercise import Variant, for_machines
from looplab.lessons.teach.homework.assignment import TITLE, Assignment
from looplab.lessons.teach.homework.xml_tree import add, as_file


def moodle_xml(assignment: Assignment) -> bytes:
    quiz = Element("quiz")
    for kind, questions in assignment.questions.items():
        # Only teachers see a category's name. With the seed in it, two assignments don't mix.
        category = f"$course$/top/{TITLE}, seed {assignment.seed}/{kind.title}"
        add(add(quiz, "question", type="category"), "category/text", category)
        for number, question in enumerate(questions, 1):
            _question(quiz, f"{kind.title}, variant {number}", question, assignment.site)
    return as_file(quiz)


def _question(quiz: Element, name: str, question: Variant, site: str) -> None:
    element = add(quiz, "question", type="numerical")
    add(element, "name/text", name)
    _html(element, "questiontext", asked(question))
    _html(element, "generalfeedback", solution(question) + case_link(question, site))
    add(element, "defaultgrade", "1")
    answers = [("100", question.answer, "That is right.")]
    answers += [("0", mistake.value, mistake.text) for mistake in question.mistakes]
    for percent, value, reply in answers:
        answer = add(element, "answer", fraction=percent)
        add(answer, "text", for_machines(value))
        add(answer, "tolerance", for_machines(question.tolerance))
        _html(answer, "feedback", paragraphs([reply]))


def _html(parent: Element, tag: str, html: str) -> None:
    add(add(parent, tag, format="html"), "text", html)
