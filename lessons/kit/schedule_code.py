"""A learning rate's schedule as Python: as a plain function, for PyTorch, and for this engine."""

from textwrap import indent
from typing import Any, NamedTuple

from looplab.lessons.kit.model.rate_schedule import RateSchedule
from looplab.lessons.kit.python_code import call

_AFTER_THE_END = {"factor": "goes on lowering the rate", "cosine": "raises the rate again"}


class TorchSchedule(NamedTuple):
    set_up: list[str]  # to follow the optimizer
    loop: list[str]  # to follow its step
    notes: list[str]


def first_position(r: RateSchedule) -> int:
    """Where the first step stands in the schedule, in PyTorch's count from 0."""
    return r.begin_num_update + (0 if r.numbers_steps and not r.warm_up else r.first_index)


def schedule_function(r: RateSchedule) -> str:
    """The schedule, as the function `multiple` of the step from 0; or nothing, for a fixed rate."""
    if not r.changes_rate:
        return ""
    held, period = f"min(t, {r.max_updates})", r.steps_up + r.steps_down
    height = {"triangular2": f" * 0.5 ** (t // {period})", "exp_range": f" * {r.gamma}**t"}.get(r.cycle, "")
    wave = f"min(t % {period} / {r.steps_up}, ({period} - t % {period}) / {r.steps_down})"
    formula = {
        "fixed": "1.0",
        "factor": f"{r.factor} ** {held}",
        "multi_factor": f"{r.drop} ** sum(t >= at for at in {[r.drop_every * k for k in (1, 2, 3)]})",
        "linear": f"1 - (1 - {r.final}) * {held} / {r.max_updates}",
        "cosine": f"{r.final} + (1 - {r.final}) * (1 + np.cos(np.pi * {held} / {r.max_updates})) / 2",
        "polynomial": f"{r.final} + (1 - {r.final}) * (1 - {held} / {r.max_updates}) ** {r.power}",
        "cyclical": f"1 + ({r.peak} - 1) * {wave}{height}",
        "inverse_sqrt": "(t + 1) ** -0.5",
    }[r.schedule]
    first = first_position(r)
    lines = [f"t += {first}  # the first step asks for {first}"] if first else []
    if r.warm_up:
        ramp = f" + (1 - {r.warm_up_from}) * t / {r.warm_up}" if r.warm_up_mode == "linear" else ""
        lines += [f"if t < {r.warm_up}:", f"    return {r.warm_up_from}{ramp}", f"t -= {r.warm_up}"]
    body = indent("\n".join([*lines, f"return {formula}"]), "    ")
    return f"\ndef multiple(t):  # of the learning rate\n{body}\n"


def _own_class(r: RateSchedule, one_rate: bool) -> tuple[str, dict[str, Any]] | None:
    if r.warm_up or first_position(r):
        return None
    if r.schedule == "factor":
        return "ExponentialLR", {"gamma": r.factor}
    if r.schedule == "multi_factor":
        return "MultiStepLR", {"milestones": r.schedule_arguments()["steps"], "gamma": r.drop}
    if r.schedule == "linear":
        return "LinearLR", {"start_factor": 1.0, "end_factor": r.final, "total_iters": r.max_updates}
    if r.schedule == "polynomial" and r.final == 0:  # PolynomialLR always ends at 0
        return "PolynomialLR", {"total_iters": r.max_updates, "power": r.power}
    if not one_rate:  # the others take rates in place of multiples
        return None
    if r.schedule == "cosine":
        return "CosineAnnealingLR", {"T_max": r.max_updates, "eta_min": r.lr * r.final}
    if r.schedule == "cyclical":
        wave = {"base_lr": r.lr, "max_lr": r.lr * r.peak, "step_size_up": r.steps_up}
        shape = {"step_size_down": r.steps_down, "mode": r.cycle}
        gamma = r.gamma if r.cycle == "exp_range" else None
        return "CyclicLR", {**wave, **shape, "gamma": gamma, "cycle_momentum": False}
    return None


def torch_schedule(
    r: RateSchedule, steps: float, one_rate: bool = True, counter: str = "step"
) -> TorchSchedule:
    """PyTorch's own class where one gives the same rates, or else LambdaLR. `counter` counts the steps."""
    if not (multiple := schedule_function(r)):
        return TorchSchedule([], [], [])
    start, loop = "scheduler = torch.optim.lr_scheduler.", ["scheduler.step()"]
    if not (own := _own_class(r, one_rate)):
        return TorchSchedule([multiple, f"{start}LambdaLR(optimizer, multiple)"], loop, [])
    (name, arguments), notes = own, []
    if r.schedule in _AFTER_THE_END and steps > r.max_updates + 1:
        loop = [f"if {counter} < {r.max_updates}:", "    scheduler.step()"]
        notes.append(
            f"After {r.max_updates} steps, this run keeps its last rate, while `{name}` "
            f"{_AFTER_THE_END[r.schedule]}. So the loop stops calling it there."
        )
    return TorchSchedule([call(start + name, "optimizer", **arguments)], loop, notes)


def engine_schedule(r: RateSchedule) -> tuple[list[str], str]:
    """The lines that define the schedule, and what to give the optimizer as its learning rate."""
    if not r.changes_rate:
        return [], str(r.lr)
    name = "main" if r.warm_up else "schedule"
    lines = [f"{name} = lambda t: {r.lr} / np.sqrt(t)"]
    if r.schedule != "inverse_sqrt":
        lines = [call(f"{name} = engine.schedules.{r.schedule}", **r.schedule_arguments())]
    if r.warm_up:
        main = "lambda t: main(t + 1)" if r.numbers_steps else "main"
        ramp = {"steps": r.warm_up, "begin": r.lr * r.warm_up_from, "mode": r.warm_up_mode}
        lines.append(call("schedule = engine.schedules.warm_up", main, **ramp))
    return lines, f"lambda t: schedule(t{'' if r.first_asked else ' - 1'})"
