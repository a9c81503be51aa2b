import re
from dataclasses import replace

import pytest

from looplab.lessons.kit.declare.downloads import as_csv
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.server.training import Status
from looplab.lessons.train.controls import EPOCHS, LR
from looplab.lessons.train.views.compare import compare
from looplab.lessons.train.views.epoch_table import epoch_columns
from tests.lessons.train.made_up import plan, report, review
from tests.scenes import panel, rows_of, table_of, traces


def pair(first, second, **given):
    return [report(*map(review, first)), report(*map(review, second), letter="B", given=given or {"lr": 0.1})]


# Near 77% on 400 texts, two standard errors of a difference are 2 × √(2 × 0.77 × 0.23 / 400) = 6.0 points.
@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        ([0.8], [0.73], "Run A leads run B by 7.0 points, but another seed may change that."),
        ([0.75], [0.8], "Run B leads run A by 5.0 points, which could be luck."),
        ([0.8], [0.8], "Runs A and B are equally accurate."),
        ([0.8], [0.8002], "Runs A and B are equally accurate."),
        ([0.7, 0.72], [0.73, 0.77], "Run B leads run A by 4.0 points, and on every seed."),
        (
            [0.7, 0.74],
            [0.73, 0.77],
            "Run B leads run A by 3.0 points, but the results of their seeds overlap.",
        ),
    ],
)
def test_the_verdict_names_the_winner_and_the_doubt(first, second, said):
    assert compare(pair(first, second), plan()).summary == said


def test_a_run_with_diverged_seeds_is_marked_and_never_ranked():
    broken = review(epochs=1, diverged="In epoch 2, the loss became NaN.")
    runs = [report(*map(review, [0.6, 0.6, 0.6])), report(review(0.9), broken, broken, letter="B")]
    scene = compare(runs, plan())
    assert scene.summary == "Run B can't be ranked, because 2 of 3 seeds diverged."
    assert table_of(scene, "Table")[2][2] == "90.0%; 2 of 3 seeds diverged"
    assert "leads" not in compare(runs[::-1], plan()).summary
    runs.append(report(letter="C", status=Status.STOPPED))
    fates = {row["run"] + row["seed"]: row["status"] for row in rows_of(as_csv(epoch_columns(runs)))}
    assert [fates[key] for key in ("B0", "B1", "C0")] == ["finished", "diverged", "stopped"]


def test_runs_on_other_texts_are_not_ranked():
    assert "different texts" in compare(pair([0.8], [0.7], rows=100), plan()).summary


def test_bucketing_is_told_from_random_to_bucketed():
    random = report(review(0.7, padding_share=0.6, seconds=2.5), letter="B", given={"num_buckets": 1})
    assert compare([report(review()), random], plan()).summary.startswith(
        "Bucketing took padding from 60% to 25% and CPU time from 2.5 to 1.5 s. Run A leads run B by 10.0"
    )


def test_the_seeds_give_their_range_and_their_progress():
    run = report(review(0.74), review(0.7))
    assert "from 70.0% to 74.0%, so a gap of 4.0 points" in compare([run], plan()).summary
    live = replace(run, live=True, statuses={0: Status.DONE, 1: Status.RUNNING, 2: Status.WAITING})
    assert compare([live], plan()).summary == "Run A has finished 1 of its 3 seeds."
    waiting_for_its_baseline = report(review(0.74), live=True)
    assert compare([waiting_for_its_baseline], plan()).summary.startswith("Run A gets 74.0%.")


@pytest.mark.parametrize("race", [True, False])
def test_a_letter_brings_back_the_epochs_that_the_race_switch_gave(race):
    then, now = (replace(plan(), settings=Settings({"race": on})) for on in (race, not race))
    run = replace(report(review()), plan=then)
    assert now.settings.but(panel(compare([run], now), "Table").on_click("A"))[EPOCHS] == (24 if race else 8)


def test_the_chart_and_the_table_hold_each_runs_own_numbers_by_letter():
    scene = compare(pair([0.8], [0.73, 0.77])[::-1], plan(lr=0.1))
    assert {each["name"]: list(each["y"]) for each in traces(scene, "Held-out accuracy")} == {
        "A": [0.6, 0.7, 0.8],
        "B": [0.6, 0.7, 0.73],
        "B, seed 1": [0.6, 0.7, 0.77],
        "chance": [0.52, 0.52],
    }
    assert table_of(scene, "Table") == [
        ["Run", "What differs", "Accuracy", "Parameters", "Padding", "CPU time"],
        ["A", f"{LR.label}: 0.005", "80.0%", "1,234", "25%", "1.5 s"],
        ["B", f"{LR.label}: 0.1", "75.0% (73.0% to 77.0% over 2 seeds)", "1,234", "25%", "1.5 s"],
    ]
    assert re.findall(r'aria-pressed="(\w+)"', panel(scene, "Table").html) == ["false", "true"]
    assert [panel(scene, "Table").on_click(letter)[LR] for letter in "AB"] == [None, 0.1]


def test_the_csv_has_each_number_under_its_heading():
    rows = rows_of(as_csv(epoch_columns(pair([0.8], [0.73, 0.77]))))
    assert [row["run"] + row["seed"] + row["epoch"] for row in rows] == [
        run + epoch for run in ("A0", "B0", "B1") for epoch in "123"
    ]
    expected = {"train_loss": "0.3", "train_accuracy": "0.82", "test_loss": "0.9", "test_accuracy": "0.77"}
    expected |= {"parameters": "1234", "padding_share": "0.25", "run_seconds": "1.5", "diverged": ""}
    expected |= {"lr": "0.1", "model": "lstm", "widths": ""}
    assert {name: rows[-1][name] for name in expected} == expected
