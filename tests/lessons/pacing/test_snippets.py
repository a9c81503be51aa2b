from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import TIMERS
from looplab.lessons.pacing.snippets import snippets


def test_keras_says_which_timer_it_lacks():
    by_name = {each.framework: each for each in snippets(Settings().but({TIMERS["backward"]: 70}))}
    assert "backward timer of 70 ms" in by_name["Keras"].notes[0]
    assert ".timerBP(70)" in by_name["Deeplearning4j"].code
