"""The page's schedule in PyTorch: its own class where one gives the same rates, and LambdaLR elsewhere."""

from typing import Any, NamedTuple

from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.snippets.script import call, first_position, schedule_function

_AFTER_THE_END = {"factor": "goes on lowering the rate", "cosine": "raises the rate again"}


class TorchSchedule(NamedTuple):
    set_up: list[str]  # to follow the optimizer
    loop: list[str]  # to follow its step
    notes: list[str]


def _own_class(r: Recipe) -> tuple[str, dict[str, Any]] | None:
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
    if r.second_rate != 1:  # the others take rates in place of multiples
        return None
    if r.schedule == "cosine":
        return "CosineAnnealingLR", {"T_max": r.max_updates, "eta_min": r.lr * r.final}
    if r.schedule == "cyclical":
        wave = {"base_lr": r.lr, "max_lr": r.lr * r.peak, "step_size_up": r.steps_up}
        shape = {"step_size_down": r.steps_down, "mode": r.cycle}
        gamma = r.gamma if r.cycle == "exp_range" else None
        return "CyclicLR", {**wave, **shape, "gamma": gamma, "cycle_momentum": False}
    return None


def torch_schedule(r: Recipe, steps: int) -> TorchSchedule:
    if not (multiple := schedule_function(r)):
        return TorchSchedule([], [], [])
    start, loop = "scheduler = torch.optim.lr_scheduler.", ["scheduler.step()"]
    if not (own := _own_class(r)):
        return TorchSchedule([multiple, f"{start}LambdaLR(optimizer, multiple)"], loop, [])
    (name, arguments), notes = own, []
    if r.schedule in _AFTER_THE_END and steps > r.max_updates + 1:
        loop = [f"if step < {r.max_updates}:", "    scheduler.step()"]
        notes.append(
            f"After {r.max_updates} steps, this run keeps its last rate, while `{name}` "
            f"{_AFTER_THE_END[r.schedule]}. So the loop stops calling it there."
        )
    return TorchSchedule([call(start + name, "optimizer", **arguments)], loop, notes)
