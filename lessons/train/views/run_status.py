"""The words with which every view says where a run stands, and what it took."""

from collections.abc import Iterable

from looplab.lessons.kit.declare.optimizer_controls import CLIP
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import for_html, format_number, percent
from looplab.lessons.server.training import GRACE, Status
from looplab.lessons.train.controls import CORPUS, EPOCHS, MODEL
from looplab.lessons.train.runs.plans import TrainingPlan
from looplab.lessons.train.runs.report import RunReport


def progress_of(run: RunReport | None) -> str:
    """Where a run stands, or nothing once it has run to its end."""
    if run is None:
        return "Ready. Press Train to watch the model learn."
    review, name, epochs = run.review, f"Run {run.letter}", run.plan.settings[EPOCHS]
    right = percent(review.accuracy) if review and review.accuracy is not None else ""
    so_far = right and f", with {right} of held-out texts right"
    if run.status is Status.WAITING:
        return f"{name} is waiting for its turn, in place {max(run.queue_position, 1)} of the queue."
    if run.status is Status.RUNNING:
        epoch = min(review.epochs + 1, epochs) if review else 1
        return f"{name} is training: epoch {epoch} of {epochs}{so_far}."
    if run.status is Status.FAILED:
        return f"{name} failed. {run.error}"
    if review and review.diverged:
        return f"{name} diverged. {review.diverged}"
    if run.status is Status.STOPPED:
        done = review.epochs if review else 0
        return f"{name} was stopped after {done} of {epochs} epochs{so_far}.{_why_stopped(run)}"
    return ""


def _why_stopped(run: RunReport) -> str:
    why = f" The connection to this page was lost for {GRACE:g} s. Press Train to start again."
    return why if run.abandoned else ""


def unfinished(runs: Iterable[RunReport]) -> str:
    """A warning that names each run of which a seed ended early."""
    return " ".join(
        f"Run {run.letter} is incomplete: {run.cut_short}.{_why_stopped(run)}"
        for run in runs
        if run.cut_short
    )


def facts_of(run: RunReport | None, wanted: TrainingPlan) -> str:
    """HTML for the line under a figure: which run it shows, and what that took."""
    if run is None:
        return ""
    plan, review = run.plan, run.review
    facts = [f"<b>Run {run.letter}</b>: {plan.shown(MODEL)} on {for_html(plan.shown(CORPUS))}"]
    if review:
        facts += [f"{review.parameters:,} parameters", f"{format_number(review.seconds, 2)} s of CPU time"]
        if review.padding_share is not None:
            facts.insert(2, f"{percent(review.padding_share)} padding")
        if plan.settings[CLIP] != "off":
            facts.append(f"{percent(review.clipped)} of the gradients were clipped")
    if run.reused:
        facts.append("reused from an identical earlier run")
    if run.repeat_stopped:
        why = " by a lost connection" * run.abandoned
        facts.append(f"the repeat was stopped{why}, so this is the earlier result")
    if plan.values != wanted.values:
        facts[1:] = ['<b class="outdated">The settings have changed since. Press Train to run them.</b>']
    if not run.status.ended:
        done = review.progress if review else 0
        facts.append(f'<progress aria-label="Training" value="{done:.3f}"></progress>')
    return styles_beside(__file__) + " · ".join(facts)
