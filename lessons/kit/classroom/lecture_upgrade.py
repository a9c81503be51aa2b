"""Brings the names in a stored lecture up to date. CHANGELOG.md says when each one changed."""

from dataclasses import replace

from looplab.lessons.kit.declare.lecture import Step

RENAMED_VIEWS = {("adam", "drag"): "path"}  # by the lesson and the old name
REMOVED_CONTROLS = {"adam": {"drag"}}


def upgraded(step: Step) -> Step:
    removed = REMOVED_CONTROLS.get(step.path, set())
    query = {key: text for key, text in step.query.items() if key not in removed}
    if view := RENAMED_VIEWS.get((step.path, query.get("view", "").strip().lower())):
        query["view"] = view
    for listing in ("hide", "lock"):
        keys = query.get(listing, "").replace(",", " ").split()
        if not removed.isdisjoint(keys):
            query[listing] = ",".join(key for key in keys if key not in removed)
    return replace(step, query=query, controls=tuple(key for key in step.controls if key not in removed))
