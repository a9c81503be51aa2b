import numpy as np

from looplab.lessons.kit.model.review import Mistake
from looplab.lessons.train.views.mistakes import mistakes
from tests.lessons.train.made_up import plan, report, review
from tests.scenes import panel, table_of, text_of, traces


def test_the_confusion_tables_rows_are_labels_and_its_columns_answers():
    scene = mistakes(report(review()), plan())
    assert table_of(scene, "Confusion matrix") == [
        ["", "answeredbad", "answeredgood"],
        ["labelledbad", "150right", "58wrong"],
        ["labelledgood", "22wrong", "170right"],
    ]
    assert (
        scene.summary == "After epoch 3, the model gets 80 of 400 held-out texts wrong. "
        "For 58 labelled “bad”, it answers “good”."
    )


def test_the_heatmap_has_labels_down_and_answers_across():
    counts = np.arange(36).reshape(6, 6)
    scene = mistakes(report(review(classes=list("uvwxyz"), confusion=counts)), plan())
    (drawn,), layout = traces(scene, "Confusion matrix"), panel(scene, "Confusion matrix").layout
    np.testing.assert_equal(drawn["z"], counts)
    assert drawn["x"] == drawn["y"] == ["1 u", "2 v", "3 w", "4 x", "5 y", "6 z"]
    assert [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["answered", "labelled"]
    assert "34 labelled “z”, it answers “y”" in scene.summary


def test_the_worst_mistakes_keep_their_order_and_columns():
    worst = [Mistake("a <b>", "bad", "good", 0.97), Mistake("b", "good", "bad", 0.61)]
    assert table_of(mistakes(report(review(mistakes=worst)), plan()), "Worst mistakes") == [
        ["Text", "Label", "Answer", "Probability"],
        ["a <b>", "bad", "good", "97%"],
        ["b", "good", "bad", "61%"],
    ]


def test_a_run_without_mistakes_says_where_to_find_some():
    perfect = review(held=1.0, confusion=np.diag([208, 192]))
    scene = mistakes(report(perfect), plan())
    assert scene.summary == "After epoch 3, all 400 held-out texts are right."
    assert "After epoch 2, it still got 120 wrong" in text_of(scene, "Worst mistakes")  # 30% of 400
    perfect.curves["test_accuracy"][:] = 1
    advice = text_of(mistakes(report(perfect), plan()), "Worst mistakes")
    assert "Your sentence" in advice
    assert "epoch" not in advice
