"""Java that more than one lesson writes."""

from collections.abc import Mapping

LISTENER_IMPORT = "import org.deeplearning4j.optimize.listeners.SleepyTrainingListener;\n"
_TIMERS = {
    "epoch_start": "timerES",
    "forward": "timerFF",
    "backward": "timerBP",
    "iteration": "timerIteration",
    "epoch_end": "timerEE",
}


def set_listener(mode: str, timers: Mapping[str, int]) -> str:
    calls = "".join(f"\n        .{_TIMERS[hook]}({ms})" for hook, ms in timers.items())
    return f"""
model.setListeners(SleepyTrainingListener.builder()
        .timeMode(SleepyTrainingListener.TimeMode.{mode}){calls}
        .build());"""
