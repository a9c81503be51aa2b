"""Running an optimizer on a problem: one run with all its history, or many settings in one pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from looplab.engine.checks import Bools, Floats, InputError, Ints
from looplab.engine.optimizers.optimizer import Optimizer
from looplab.lessons.adam.model.problems import Landscape, Problem


class Fault(NamedTuple):
    """The first number that stopped being finite."""

    step: int
    weight: int  # 0 or 1
    # "gradient", "m", "v", "zero_by_zero", "by_zero", "weight" or "loss". On a typed loss also "domain": the
    # step landed where the loss has no value; and "no_slope": it began where the gradient has none.
    cause: str


@dataclass(frozen=True)
class Trajectory:
    """A run of T steps, in float64. If it has a fault, its last step is the one that broke."""

    weights: Floats  # [T + 1, 2], the start included
    grads: Floats  # [T, 2], as the problem gave them
    m: Floats  # [T, 2]; 0 throughout for an optimizer that has no m
    v: Floats  # [T, 2]; likewise
    v_used: Floats  # [T, 2]
    loss: Floats  # [T + 1]; 0 throughout under a script
    fault: Fault | None
    precision: str  # the float type that it ran in

    @property
    def steps(self) -> int:
        return len(self.grads)

    @property
    def good(self) -> slice:
        """The part of `weights` and `loss` from before any fault."""
        return slice(self.fault.step if self.fault else None)

    @property
    def moves(self) -> Floats:
        """What each step added to the weights, [T, 2]."""
        with np.errstate(over="ignore", invalid="ignore"):  # a run that overflows is a result
            return np.diff(self.weights, axis=0)

    def arrival(self, goal: float) -> int | None:
        """The step from which the loss stays at or below `goal`."""
        return None if self.fault else settled(self.loss <= goal)


def settled(good: Bools) -> int | None:
    """The index from which `good` holds to the end, or None if it ends false."""
    return int(np.flatnonzero(~good).max(initial=-1)) + 1 if good.size and good[-1] else None


def _walk(problem: Problem, optimizer: Optimizer, weights: Floats) -> Iterator[tuple[Floats, Floats, Any]]:
    """The weights, gradient and state of each step. The caller silences overflow warnings."""
    slopes, wall, state = problem.slopes(), problem.wall, optimizer.init(weights)
    # A weight that the loss does not use is held still, so that its 0 / 0 or its decay cannot end the run.
    unused = 1 - problem.axes[0] if isinstance(problem, Landscape) and len(problem.axes) == 1 else None
    for step in range(problem.steps):
        both = weights.T.astype(np.float64, copy=False)
        grad = np.array(slopes(both[0], both[1], step), weights.dtype).T
        weights, state = optimizer.update(weights, grad, state)
        if unused is not None:
            weights[..., unused] = both[unused]
        if wall is not None:
            weights = np.minimum(np.maximum(weights, -wall), wall)
        yield weights, grad, state


def _memory(state: Any, zeros: Any) -> tuple[Floats, Floats, Floats]:
    """m, v and the v that was used, with `zeros` for what this optimizer does not keep."""
    v = getattr(state, "v", zeros)
    return getattr(state, "m", zeros), v, getattr(state, "v_used", v)


def _history(problem: Problem, optimizer: Optimizer) -> Floats:
    """[T, 5, 2]: the weights, the gradient, m, v and the v that was used, for each step."""
    start, zeros = np.array([problem.start, (0, 0)], problem.precision)
    rows = [(w, g, *_memory(state, zeros)) for w, g, state in _walk(problem, optimizer, start)]
    return np.array(rows, np.float64)


def _is_rule_alone(problem: Problem, optimizer: Optimizer) -> bool:
    """Whether a step is the optimizer's rule in float64 and nothing else, as it is in the usual run."""
    extras = optimizer.clip_grad, optimizer.clip_norm, optimizer.weight_decay, optimizer.rescale_grad
    is_plain = extras == (None, None, 0, 1) and isinstance(optimizer.learning_rate, float)
    is_free = problem.wall is None and not (isinstance(problem, Landscape) and len(problem.axes) == 1)
    return is_plain and is_free and problem.precision == "float64"


def _history_by_number(problem: Problem, optimizer: Optimizer) -> Floats:
    """`_history` for a rule alone, which treats each weight by itself.

    Two numbers take a third of the time of an array of two, and a slider asks for many runs a second.
    """
    slopes, lr = problem.slopes(), optimizer.learning_rate
    numbers: list[Any] = []
    x: Any = np.float64(problem.start[0])
    y: Any = np.float64(problem.start[1])
    of_x = of_y = optimizer.init(0.0)
    for step in range(problem.steps):
        g_x, g_y = slopes(x, y, step)
        of_x, of_y = optimizer.remember(g_x, of_x), optimizer.remember(g_y, of_y)
        x, y = x + optimizer.move(g_x, of_x, lr, float), y + optimizer.move(g_y, of_y, lr, float)
        numbers += x, g_x, *of_x, y, g_y, *of_y
    weights, grads, *state = np.array(numbers).reshape(problem.steps, 2, -1).transpose(2, 0, 1)
    return np.stack([weights, grads, *_memory(optimizer.State(*state), np.zeros_like(grads))], axis=1)


def descend(problem: Problem, optimizer: Optimizer) -> Trajectory:
    """One run, which ends with the first step that overflows or leaves the loss's domain."""
    start = np.array(problem.start, problem.precision)
    if isinstance(problem, Landscape) and not np.isfinite(problem.loss(start)):
        point = ", ".join(f"{problem.start[axis]:g}" for axis in problem.axes)
        raise InputError(f"The loss has no finite value at the start, ({point}). Choose another start.")
    with np.errstate(all="ignore"):
        history = (_history_by_number if _is_rule_alone(problem, optimizer) else _history)(problem, optimizer)
    weights = np.concatenate([start[None], history[:, 0]])
    loss = problem.loss(weights) if isinstance(problem, Landscape) else np.zeros(len(weights))

    finite = np.isfinite(history).all(axis=(1, 2)) & np.isfinite(loss[1:])
    steps = len(finite) if finite.all() else int(finite.argmin()) + 1
    fault = None if finite[steps - 1] else Fault(steps, *_blame(weights[steps - 1], *history[steps - 1, :4]))
    if fault and isinstance(problem, Landscape) and (typed := problem.typed):
        if fault.cause == "loss" and typed.undefined(*weights[steps]):
            fault = fault._replace(cause="domain")
        elif fault.cause == "gradient" and typed.undefined(*weights[steps - 1], slope=True):
            fault = fault._replace(cause="no_slope")
    _, grads, m, v, v_used = history[:steps].transpose(1, 0, 2)
    return Trajectory(weights[: steps + 1], grads, m, v, v_used, loss[: steps + 1], fault, problem.precision)


def _blame(before: Floats, weights: Floats, grad: Floats, m: Floats, v: Floats) -> tuple[int, str]:
    """Which weight broke and how, taking the quantities in the order in which a step computes them."""
    # Numbers this small cannot overflow in one step unless they are divided by next to nothing.
    unguarded = (v == 0) & (np.abs([before, grad, m]) < 100).all(axis=0)
    suspects = {
        "gradient": ~np.isfinite(grad),
        "m": ~np.isfinite(m),
        "v": ~np.isfinite(v),
        "zero_by_zero": unguarded & np.isnan(weights),
        "by_zero": unguarded & np.isinf(weights),
        "weight": ~np.isfinite(weights),
    }
    return next(((int(bad.argmax()), cause) for cause, bad in suspects.items() if bad.any()), (0, "loss"))


def _starts(problem: Problem, count: int) -> Floats:
    """[count, 2], with each weight's column contiguous, so that numpy's inner loops are long."""
    return np.full((count, 2), problem.start, problem.precision, order="F")


def paths(problem: Problem, optimizer: Optimizer, count: int) -> Floats:
    """The weights [T + 1, count, 2] of an optimizer with `count` settings, NaN from a fault on."""
    start = _starts(problem, count)
    zeros = np.zeros_like(start)
    with np.errstate(all="ignore"):
        steps = [
            (weights, getattr(state, "v", zeros)) for weights, _, state in _walk(problem, optimizer, start)
        ]
    history = np.array([(start, start), *steps], np.float64)
    broken = ~np.isfinite(history).all(axis=(1, 3))
    if isinstance(problem, Landscape) and problem.formula:
        broken |= ~np.isfinite(problem.loss(history[:, 0]))
    return np.where(np.logical_or.accumulate(broken)[..., None], np.nan, history[:, 0])


class Outcomes(NamedTuple):
    """How each of K runs ended."""

    loss: Floats  # [K], NaN after an overflow, or a step outside the domain
    arrival: Floats  # [K], the step from which it stayed arrived, or NaN
    diverged: Bools  # [K], broke, or ended above its starting loss


def outcomes(landscape: Landscape, optimizer: Optimizer, count: int) -> Outcomes:
    """Run `count` settings in one pass, keeping nothing but each one's result so far."""
    start, goal = _starts(landscape, count), landscape.goal
    first, zeros = landscape.loss(start), np.zeros_like(start)
    last_away = np.where(first > goal, np.int32(0), np.int32(-1))
    intact, loss_at = np.ones(count, bool), landscape.surface.loss
    with np.errstate(all="ignore"):
        for step, (weights, _, state) in enumerate(_walk(landscape, optimizer, start), 1):
            both, v = weights.T.astype(np.float64, copy=False), getattr(state, "v", zeros)
            loss = loss_at(both[0], both[1])
            np.putmask(last_away, loss > goal, step)
            if landscape.formula:  # a run may leave its domain and come back
                intact &= np.isfinite(loss)
    loss = np.where(intact & np.isfinite(loss) & np.isfinite(v).all(axis=1), loss, np.nan)
    return _judged(goal, first, loss, last_away)


def outcomes_of(landscape: Landscape, losses: Floats) -> Outcomes:
    """As `outcomes`, from the losses [T + 1, K] along `paths`. For a few runs, that is quicker."""
    last_away = np.where(losses > landscape.goal, np.arange(len(losses))[:, None], -1).max(axis=0)
    last = np.where(np.isfinite(losses[-1]), losses[-1], np.nan)
    return _judged(landscape.goal, losses[0], last, last_away)


def _judged(goal: float, first: Floats, last: Floats, last_away: Ints) -> Outcomes:
    """From each run's first and last loss, and its last step above the goal. All are [K]."""
    return Outcomes(last, np.where(last <= goal, last_away + 1, np.nan), ~(last <= np.maximum(first, goal)))
