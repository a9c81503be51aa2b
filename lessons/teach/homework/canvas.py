"""A QTI 1.2 zip for Canvas: one quiz, which picks one question from the group of each kind."""

import io
from hashlib import sha256
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from looplab.lessons.kit.classroom.exercise_text import asked, case_link, solution, usual_mistakes
from looplab.lessons.kit.declare.exercise import DECIMALS, Variant, for_machines
from looplab.lessons.teach.homework.assignment import TITLE, Assignment
from looplab.lessons.teach.homework.xml_tree import add, as_file

RESPONSE = "response1"
FEEDBACK = "general_fb"  # the importer tells by this name that everyone is shown it


def canvas_zip(assignment: Assignment) -> bytes:
    # Canvas matches what it imports by identifier, so another assignment must have other identifiers.
    choices = assignment.seed, assignment.count, [kind.key for kind in assignment.kinds]
    name = "looplab_" + sha256(repr(choices).encode()).hexdigest()[:16]
    path, buffer = f"{name}/{name}.xml", io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for file, root in ("imsmanifest.xml", _manifest(name, path)), (path, _quiz(name, assignment)):
            entry = ZipInfo(file)  # it has no date, so the same choices give the same bytes
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, as_file(root), ZIP_DEFLATED)
    return buffer.getvalue()


def _manifest(name: str, path: str) -> Element:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{name}_manifest", xmlns=namespace)
    metadata = add(manifest, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(manifest, "organizations")
    resource = add(manifest, "resources/resource", identifier=name, type="imsqti_xmlv1p2", href=path)
    add(resource, "file", href=path)
    return manifest


def _quiz(name: str, assignment: Assignment) -> Element:
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    quiz = add(add(root, "assessment", ident=name, title=TITLE), "section", ident="root_section")
    for kind, questions in assignment.questions.items():
        group = add(quiz, "section", ident=f"{name}_{kind.key}", title=kind.title)
        selection = add(group, "selection_ordering/selection")
        add(selection, "selection_number", "1")
        add(selection, "selection_extension/points_per_item", "1")
        for number, question in enumerate(questions, 1):
            item = add(group, "item", ident=f"{name}_{kind.key}_{number}", title=kind.title)
            _fill(item, question, assignment.site)
    return root


def _fill(item: Element, question: Variant, site: str) -> None:
    metadata = add(item, "itemmetadata/qtimetadata")
    for label, entry in ("question_type", "numerical_question"), ("points_possible", "1"):
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)
    presentation = add(item, "presentation")
    add(presentation, "material/mattext", asked(question), texttype="text/html")
    response = add(presentation, "response_str", ident=RESPONSE, rcardinality="Single")
    add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    _marking(add(item, "resprocessing"), question)
    # The importer gives full marks to every number that is listed, so the mistakes go in the feedback.
    feedback = solution(question) + usual_mistakes(question) + case_link(question, site)
    add(
        add(item, "itemfeedback", ident=FEEDBACK), "flow_mat/material/mattext", feedback, texttype="text/html"
    )


def _marking(marking: Element, question: Variant) -> None:
    add(marking, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    always = add(marking, "respcondition", **{"continue": "Yes"})
    add(always, "conditionvar/other")
    add(always, "displayfeedback", feedbacktype="Response", linkrefid=FEEDBACK)

    right = add(marking, "respcondition", **{"continue": "No"})
    either, exact = add(right, "conditionvar/or"), round(question.answer, DECIMALS)
    add(either, "varequal", for_machines(exact), respident=RESPONSE)
    # Canvas takes the margin as the upper bound minus the exact answer.
    between = add(either, "and")
    add(between, "vargte", for_machines(exact - question.tolerance), respident=RESPONSE)
    add(between, "varlte", for_machines(exact + question.tolerance), respident=RESPONSE)
    add(right, "setvar", "100", action="Set", varname="SCORE")
