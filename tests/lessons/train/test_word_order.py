import re

import numpy as np

from looplab.lessons.train.model.word_order import WordOrderResult
from looplab.lessons.train.views.word_order import word_order
from tests.scenes import text_of, traces


def test_each_model_has_its_own_curve_and_its_own_answers_to_the_twins():
    lstm = WordOrderResult(np.array([0.7, 0.98]), np.array([[0.3, 0.6], [0.02, 0.95]]))
    mean = WordOrderResult(np.array([0.49, 0.52]), np.array([[0.41, 0.42], [0.47, 0.48]]))
    scene = word_order("lstm", lstm, mean)
    assert scene.summary == "The mean of vectors gets 52% of held-out sentences right, and the LSTM 98%."
    assert {each["name"]: list(each["y"]) for each in traces(scene, "Held-out accuracy")} == {
        "mean of vectors": [0.49, 0.52],
        "LSTM": [0.7, 0.98],
        "chance": [0.5, 0.5],
    }
    assert text_of(scene, "Same words, different order") == (
        "“the film was not good, it was bad” is negative mean of vectors47% positiveLSTM2% positive "
        "“the film was not bad, it was good” is positive mean of vectors48% positiveLSTM95% positive"
    )
    assert re.findall(r"(\d+)%", text_of(scene, "Same words, different order", 0)) == ["41", "30", "42", "60"]
