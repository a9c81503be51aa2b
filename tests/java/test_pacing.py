"""The Pacing lesson's listener in a real `fit`. Bounds come from the run's own clock, so none is a race."""

from looplab.engine import TimeMode, sleep_ms
from looplab.engine.pacing.timers import HOOKS
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.pacing.controls import timers
from looplab.lessons.pacing.snippets import snippets
from tests.java.programs import Program, each, java_of

# Each timer differs, so that its value names its hook.
TIMERS = {"epoch_start_ms": 11, "forward_ms": 7, "backward_ms": 23, "timer_ms": 90, "epoch_end_ms": 400}
CONFIG = """new org.deeplearning4j.nn.conf.NeuralNetConfiguration.Builder()"""
LAYER = "new org.deeplearning4j.nn.conf.layers.OutputLayer.Builder().nIn(2).nOut(2).build()"
MODELS = {
    "list": f"""var model = new org.deeplearning4j.nn.multilayer.MultiLayerNetwork(
        {CONFIG}.list({LAYER}).build());""",
    "graph": f"""var model = new org.deeplearning4j.nn.graph.ComputationGraph({CONFIG}.graphBuilder()
        .addInputs("in").addLayer("out", {LAYER}, "in").setOutputs("out").build());""",
}
# The snippet's listener gives its settings to one that also records each sleep.
AFTER = """var made = (SleepyTrainingListener) model.getListeners().iterator().next();
model.setListeners(new SleepyTrainingListener(made.getTimerEE(), made.getTimerES(), made.getTimerFF(),
        made.getTimerBP(), made.getTimerIteration(), made.getSleepMode(), made.getTimeMode()) {
    long asked, askedAt;

    protected void sleep(long ms) {
        asked = Math.max(ms, 0);
        askedAt = System.currentTimeMillis();
        super.sleep(ms);
    }

    protected void sleep(java.util.concurrent.atomic.AtomicLong last, long timer) {
        long entered = System.currentTimeMillis();
        super.sleep(last, timer);
        long left = System.currentTimeMillis();
        if (timer > 0) Runner.keep("calls", new long[] {timer, asked, entered, askedAt, left});
    }
});
var rows = new org.nd4j.linalg.dataset.DataSet(
        org.nd4j.linalg.factory.Nd4j.eye(2), org.nd4j.linalg.factory.Nd4j.eye(2));
model.fit(new org.nd4j.linalg.dataset.ViewIterator(rows, 1), 2);"""


def program_of(case):
    model, given = case
    code = java_of(snippets(Settings(given))).code
    return Program("Deeplearning4j", code, MODELS[model] + "model.init();", AFTER)


@each(
    program_of,
    [(model, {"mode": mode.name} | TIMERS) for model in MODELS for mode in TimeMode]
    + [("list", {"mode": "ADDITIVE", "timer_ms": 40})],
)
def test_the_hooks_come_in_the_pages_order_and_sleep_by_its_rule(case, kept):
    on, mode, calls = timers(Settings(case[1])), TimeMode[case[1]["mode"]], kept["calls"]
    order = [HOOKS[0], *HOOKS[1:4] * 2, HOOKS[4]] * 2
    assert [call[0] for call in calls] == [on[hook] for hook in order if hook in on]
    last = {}
    for n, (timer, asked, entered, asked_at, _) in enumerate(calls):
        longest = shortest = None
        if timer in last:  # the hook's last call ended after its sleep, and before the next call began
            longest, shortest = asked_at - calls[last[timer]][4], entered - calls[last[timer] + 1][2]
        assert sleep_ms(mode, timer, longest) <= asked <= sleep_ms(mode, timer, shortest)
        last[timer] = n
