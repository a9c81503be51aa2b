"""Students' files, from their records to the teacher's table."""

import json

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.answers import answers
from looplab.lessons.kit.classroom.record import Progress
from looplab.lessons.kit.declare.downloads import as_csv
from looplab.lessons.teach.handed_in import merge
from tests.scenes import rows_of

RELEASED = "name;lesson;experiment;prediction;right;why;goal_met\r\nZoë;pacing;two-timers;A;no;;yes\r\n"


def student(name, verdict):
    progress = Progress()
    progress.rename(name)
    progress.predict("question-1", "b")
    progress.describe("question-1", "Week 1", "Which?", {"b": ("The second", verdict)})
    return progress


def file_of(progress, awaited=()):
    return as_csv(answers(progress, [COURSE["pacing"]], awaited))


def test_a_lectures_answer_is_stored_and_handed_in_but_not_judged_while_it_is_awaited():
    later = student("Ada", "")
    later.take(json.loads(student("Ada", "yes").stored()))
    row = rows_of(file_of(later))[-1]
    assert [row[each] for each in ("lesson", "experiment", "prediction", "right")] == [
        "Week 1",
        "Which?",
        "The second",
        "yes",
    ]
    assert rows_of(file_of(later, {"question-1"}))[-1]["right"] == ""


def test_files_of_either_release_make_one_table_in_which_a_name_stays_text():
    files = [("z.csv", RELEASED.encode("utf-16")), ("a.csv", file_of(student("=1+1", "yes")))]
    merged = merge(files)
    assert merged.notices == []
    assert merged.by_student() == {
        "name": ["=1+1", "Zoë"],
        "file": ["a.csv", "z.csv"],
        "answered": [1, 1],
        "right at first": [1, 0],
        "goals met": [0, 1],
    }
    assert [row["name"] for row in rows_of(as_csv(merged.every_answer()))] == ["'=1+1"] * 3 + ["Zoë"]


def test_a_file_that_is_repeated_damaged_or_something_else_is_named_and_left_out():
    good = file_of(student("Ada", "yes"))
    files = {
        "good": good,
        "again": good,
        "cut": good[:-12],
        "other": b"a,b\n1,2\n",
        "empty": b"",
        "big": good * 9999,
    }
    merged = merge(files.items())
    assert [name for name, _ in merged.files] == ["good"]
    assert [notice.partition(" was left out")[0] for notice in merged.notices] == list(files)[1:]


def test_a_file_that_a_spreadsheet_saved_again_reads_the_same():
    headings, _, rows = RELEASED.partition("\n")
    saved_again = f"Week 3\n\n{headings.upper()}\n{rows}"
    assert merge([("a", saved_again.encode())]).files == merge([("a", RELEASED.encode())]).files != []
