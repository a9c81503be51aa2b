"""The engine's functions behind each view, which the Code tab shows."""

from looplab.engine.activations.functions import RULES
from looplab.engine.recurrent import equations as eq
from looplab.lessons.activations import controls as c
from looplab.lessons.kit.declare.lesson import Equations
from looplab.lessons.kit.declare.settings import Settings

_RULES = {kind.name: (rule.value, rule.slope) for kind, rule in RULES.items()}
FORWARDS: Equations = eq.weighted_sums, eq.lstm_memory, eq.lstm_output
BACKWARDS: Equations = eq.lstm_output_backward, eq.lstm_memory_backward, eq.weighted_sums_backward
PLAIN_RNN: Equations = eq.weighted_sums, eq.rnn_step, eq.rnn_step_backward, eq.weighted_sums_backward


def equations(view: str, settings: Settings) -> Equations:
    if view in ("curves", "table"):
        return [function for name in settings[c.SHOW] for function in _RULES[name]]
    if view == "spread":
        return _RULES[settings[c.FUNCTION]]
    return {
        "rnn": PLAIN_RNN,
        "backwards": (*FORWARDS, *BACKWARDS, *PLAIN_RNN),
        "grid": (*FORWARDS, *BACKWARDS),
    }.get(view, FORWARDS)
