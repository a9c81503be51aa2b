"""The student's record: what it keeps, how tabs merge it, and the table that is handed in."""

import json

import pytest

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.answers import answers
from looplab.lessons.kit.classroom.record import SKIPPED, Attempt, Progress
from looplab.lessons.kit.declare.downloads import as_csv
from tests.pages import ROOT, open_page
from tests.scenes import rows_of

VERSION_1 = json.loads((ROOT / "tests/released/progress_1.json").read_text())


def opened(stored):
    progress = Progress()
    progress.take(stored)
    return progress


def row_of(progress, experiment):
    rows = rows_of(as_csv(answers(progress, COURSE.lessons)))
    return next(row for row in rows if row["experiment"] == experiment)


def test_a_version_1_record_is_saved_again_as_version_3_and_loses_nothing():
    saved = json.loads(opened(VERSION_1).stored())
    assert (saved["version"], saved["browser"], saved["name"]) == (3, "00ff", "=Student")
    assert saved["experiments"]["sleep-or-period"] == {
        "predictions": [{"at": 0, "choice": "timer", "why": 'a "beat", I think'}],
        "goal": True,
    }
    assert opened(saved) == opened(VERSION_1)


def test_a_reason_that_version_1_kept_without_its_choice_stays():
    progress = opened(VERSION_1 | {"experiments": {"two-timers": {"choice": "", "why": "they add"}}})
    assert not progress.of("two-timers").tried
    assert row_of(progress, "two-timers")["why"] == "they add"


def test_a_later_releases_record_is_left_alone():
    assert opened({"version": 4, "browser": "aa", "experiments": {}}).stored() is None


def test_two_tabs_merge_and_come_to_rest():
    one, other = opened(VERSION_1), opened(VERSION_1)
    other.predict("two-timers", "longest", "the longer one wins")
    other.rename("Zoë")
    one.predict("two-timers", SKIPPED)
    one.reach_goal("two-timers")
    one.take(json.loads(other.stored()))
    other.take(json.loads(one.stored()))
    assert one.stored() == other.stored()
    attempt = one.of("two-timers")
    assert (one.name, attempt.first.choice, attempt.latest.choice, attempt.goal) == (
        "Zoë",
        "longest",
        "longest",
        True,
    )


def test_a_long_series_of_predictions_keeps_its_first_and_its_latest():
    progress = Progress()
    for count in range(30):
        progress.predict("x", str(count))
    assert [int(each.choice) for each in progress.of("x").predictions] == [0, *range(21, 30)]


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize(
    "experiments",
    [None, [], {"x": 3}, {"x": {"choice": [], "why": 4, "goal": "yes", "predictions": [3, {}]}}],
)
def test_a_damaged_record_counts_for_nothing(version, experiments):
    assert opened(VERSION_1 | {"version": version, "experiments": experiments}).of("x") == Attempt()


def test_predicting_again_keeps_the_first_prediction_and_its_reason():
    app = open_page("pacing", experiment="sleep-or-period")

    def press(label):
        next(button for button in app.button if button.label == label).click().run()

    for choice, why in [("timer", "a beat"), ("sum", "I saw it")]:
        app.radio[0].set_value(choice)
        app.text_input("why-sleep-or-period").input(why)
        press("Predict and run")
        press("Predict again")
    row = row_of(app.session_state["progress"], "sleep-or-period")
    assert (row["right"], row["why"], row["later_right"], row["later_why"]) == (
        "no",
        "a beat",
        "yes",
        "I saw it",
    )


def test_the_table_holds_no_markdown():
    for _, experiment in COURSE.experiments:
        for option in experiment.options:
            progress = Progress()
            progress.predict(experiment.id, option.key)
            predictions = "".join(answers(progress, COURSE.lessons)["prediction"])
            assert predictions
            assert "`" not in predictions
            assert "**" not in predictions


def test_a_fresh_start_reaches_every_tab_and_no_tab_brings_the_last_student_back():
    erasing, other = opened(VERSION_1), opened(VERSION_1)
    other.read_to("adam", 3)
    erasing.start_afresh()
    erasing.predict("two-timers", "a")
    erasing.take(json.loads(other.stored()))
    other.take(json.loads(erasing.stored()))
    assert other.stored() == erasing.stored()
    assert (other.browser, other.name, list(other.attempts), other.guides) == ("00ff", "", ["two-timers"], {})


def test_a_new_tab_keeps_what_it_did_before_it_heard_of_a_fresh_start():
    erased, new = opened(VERSION_1), Progress()
    erased.start_afresh()
    new.read_to("adam", 3)
    new.take(json.loads(erased.stored()))
    assert new.guides["adam"].step == 3
