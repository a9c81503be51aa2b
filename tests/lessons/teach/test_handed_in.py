"""Students' files, from their records to the teacher's table."""

import json
import tracemalloc

import pytest

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.answers import answers
from looplab.lessons.kit.classroom.record import Progress
from looplab.lessons.kit.declare.downloads import as_csv
from looplab.lessons.teach import handed_in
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
    assert [each.file for each in merged.files] == ["good"]
    assert [notice.partition(" was left out")[0] for notice in merged.notices] == list(files)[1:]


def test_a_file_that_a_spreadsheet_saved_again_reads_the_same():
    headings, _, rows = RELEASED.partition("\n")
    saved_again = f"Week 3\n\n{headings.upper()}\n{rows}"
    assert merge([("a", saved_again.encode())]).files == merge([("a", RELEASED.encode())]).files != []


def test_the_class_table_and_a_late_file_give_the_table_of_all_the_files():
    early = [("-a.csv", "Ada", "yes"), ("b.csv", "Bo", "no"), ("c.csv", "", "yes"), ("c.csv", "", "no")]
    files = [(file, file_of(student(name, verdict))) for file, name, verdict in early]
    late = "late.csv", file_of(student("Cy", "yes"))
    merged = merge([("class.csv", as_csv(merge(files).every_answer())), late])
    summary = merged.by_student()
    assert (merged.notices, summary["name"]) == ([], ["", "", "Ada", "Bo", "Cy"])
    assert summary["file"] == ["c.csv", "c.csv (2)", "-a.csv", "b.csv", "late.csv"]
    assert summary["right at first"] == [1, 0, 1, 0, 1]


def test_files_that_were_joined_by_hand_credit_each_student():
    joined = RELEASED + RELEASED.replace("Zoë", "Kim")
    assert merge([("all.csv", joined.encode())]).by_student()["name"] == ["Kim", "Zoë"]


def test_a_nameless_file_counts_once_but_its_twin_from_another_student_counts_too():
    nameless = file_of(student("", "yes"))
    merged = merge([("a.csv", nameless), ("a.csv", nameless), ("b.csv", nameless)])
    assert merged.by_student()["file"] == ["a.csv", "b.csv"]
    assert [notice.split(". ")[-1] for notice in merged.notices] == [
        "It repeats an earlier file.",
        "Both are kept.",
    ]


def near_empty(name, rows, why=""):
    lines = (f"{name},,,,,{why and f'{why}{row}'},\n" for row in range(rows))
    return f"{name}.csv", (",".join(handed_in.NEEDED) + "\n" + "".join(lines)).encode()


def test_a_file_of_too_many_rows_is_left_out():
    merged = merge([near_empty("a", 90_000), near_empty("b", 10_000)])
    assert merged.notices == ["a.csv was left out. It has more than 10,000 rows."]
    assert merged.by_student()["name"] == ["b"]


@pytest.mark.parametrize(
    ("rows", "why", "limit"),
    [(10_000, "", "50,000 rows"), (400, "x" * 2000, "24 MB of answers")],
    ids=["rows", "memory"],
)
def test_a_table_has_limits_and_knows_its_memory(rows, why, limit):
    files = [near_empty(f"s{number}", rows, why) for number in range(40)]
    merge([near_empty("first", 1)])  # what the first reading imports is not the table's
    tracemalloc.start()
    merged = merge(files)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert merged.notices[-1].endswith(f"and the files after it were left out. A table may have {limit}.")
    assert 0.9 * held < merged.size < min(1.1 * held, 24_000_000)
