"""The learning rate's schedule as Java."""

from looplab.lessons.kit.model.rate_schedule import RateSchedule
from looplab.lessons.kit.schedule_code import first_position


def java_rates(r: RateSchedule, steps: str) -> str:
    """A table with the rate of each step, since Deeplearning4j has no warm-up and few of these schedules."""
    if not r.changes_rate:
        return ""
    done, period = f"Math.min(t / {r.max_updates}, 1)", r.steps_up + r.steps_down
    heights = {
        "triangular2": f" * Math.pow(0.5, (int) t / {period})",
        "exp_range": f" * Math.pow({r.gamma}, t)",
    }
    wave = f"Math.min(t % {period} / {r.steps_up}, ({period} - t % {period}) / {r.steps_down})"
    formula = {
        "fixed": "1",
        "factor": f"Math.pow({r.factor}, Math.min(t, {r.max_updates}))",
        "multi_factor": f"Math.pow({r.drop}, Math.min((int) t / {r.drop_every}, 3))",
        "linear": f"1 - (1 - {r.final}) * {done}",
        "cosine": f"{r.final} + (1 - {r.final}) * (1 + Math.cos(Math.PI * {done})) / 2",
        "polynomial": f"{r.final} + (1 - {r.final}) * Math.pow(1 - {done}, {r.power})",
        "cyclical": f"1 + ({r.peak} - 1) * {wave}{heights.get(r.cycle, '')}",
        "inverse_sqrt": "1 / Math.sqrt(t + 1)",
    }[r.schedule]
    shift = first_position(r) - r.warm_up
    if r.warm_up:
        ramp = f" + (1 - {r.warm_up_from}) * (1 + t / {r.warm_up})" if r.warm_up_mode == "linear" else ""
        formula = f"t < 0 ? {r.warm_up_from}{ramp} // the warm-up\n            : {formula}"
    return f"""var rates = new MapSchedule.Builder(ScheduleType.ITERATION);
for (int step = 0; step < {steps}; step++) {{
    double t = step{f" {'+' if shift > 0 else '-'} {abs(shift)}" if shift else ""};
    double multiple = {formula};
    rates.add(step, {r.lr} * multiple);
}}
"""
