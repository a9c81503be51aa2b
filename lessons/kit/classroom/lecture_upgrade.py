"""Brings the names in a stored lecture up to date. CHANGELOG.md says when each one changed."""

from dataclasses import replace

from looplab.lessons.kit.declare.lecture import Step

RENAMED_VIEWS = {("adam", "drag"): "path"}  # by the lesson and the old name
REMOVED_CONTROLS = {"adam": {"drag"}}
# By the lesson and the view: each old title in lower case, and the panels that now hold it.
# A pointer goes to the first of those.
REPLACED_PANELS: dict[tuple[str, str], dict[str, tuple[str, ...]]] = {
    **{
        ("buckets", view): dict.fromkeys(
            ("every batch", "all texts", "random batches", "the same texts in buckets"), ("Rows",)
        )
        for view in ("", "batches")
    },
    ("activations", "rnn"): {"gradient that arrives": ("The RNN",)},
    ("activations", "table"): {"the eleven": ("Functions",)},
    ("adam", "inside"): {"terms": ("Rule",)},
    ("layouts", "network"): dict.fromkeys(("feature maps", "layers", "cnn1d = cnn2d"), ("The network",)),
    ("layouts", "formats"): dict.fromkeys(
        ("rnn", "cnn1d", "cnn2d along height", "cnn2d along width"), ("Four layouts", "PyTorch and Keras")
    ),
}
# By the old title in lower case: the part of the new panel that stands for each of its lines.
# A pointer at anything else in it goes to the whole of the new panel.
REPLACED_PARTS = {
    "gradient that arrives": {"gradient": "gradient"},
    "terms": {"g": "g", "m": "m", "m / c₁": "m", "√v": "v", "√(v / c₂)": "v"},
}


def upgraded(step: Step) -> Step:
    removed = REMOVED_CONTROLS.get(step.path, set())
    query = {key: text for key, text in step.query.items() if key not in removed}
    if view := RENAMED_VIEWS.get((step.path, query.get("view", "").strip().lower())):
        query["view"] = view
    for listing in ("hide", "lock"):
        keys = query.get(listing, "").replace(",", " ").split()
        if not removed.isdisjoint(keys):
            query[listing] = ",".join(key for key in keys if key not in removed)
    controls = tuple(key for key in step.controls if key not in removed)
    return _with_new_panels(_with_layers(_with_padding_curves(replace(step, query=query, controls=controls))))


def _with_layers(step: Step) -> Step:
    """The table “Layers” on /layouts has moved to “Parameters”, which a step about that table now opens."""
    if (step.path, step.query.get("view", "").strip().lower()) != ("layouts", "network"):
        return step
    titles = {title.casefold() for title in step.show} - {"caption"}
    if ({step.pointer.panel.casefold()} if step.pointer else titles) != {"layers"}:
        return step
    show = tuple(title for title in step.show if title.casefold() in ("layers", "caption"))
    return replace(step, query={**step.query, "view": "parameters"}, show=show)


def _with_padding_curves(step: Step) -> Step:
    """“Side effects” on /buckets had a copy of the panel “Padding”, which is in “Number of buckets”.

    A step about that panel now opens that view. One about others too gets the caption, which has the padding.
    """
    if (step.path, step.query.get("view", "").strip().lower()) != ("buckets", "price"):
        return step
    titles = {title.casefold() for title in step.show}
    if (step.pointer and step.pointer.panel.casefold() == "padding") or titles - {"caption"} == {"padding"}:
        alone = ("Padding", "caption") if "caption" in titles else ("Padding",)
        return replace(step, query={**step.query, "view": "count"}, show=alone)
    show = ("caption" if title.casefold() == "padding" else title for title in step.show)
    return replace(step, show=tuple(dict.fromkeys(show)))


def _with_new_panels(step: Step) -> Step:
    replaced = REPLACED_PANELS.get((step.path, step.query.get("view", "").strip().lower()), {})

    def now(title: str) -> tuple[str, ...]:
        return replaced.get(title.casefold(), (title,))

    if not replaced:
        return step
    show = tuple(dict.fromkeys(new for title in step.show for new in now(title)))
    pointer = step.pointer and replace(step.pointer, panel=now(step.pointer.panel)[0])
    old = step.pointer.panel.casefold() if step.pointer else ""
    if pointer and old in replaced and old in REPLACED_PARTS:
        line = pointer.part.partition("@")[0].strip().casefold()
        pointer = replace(pointer, part=REPLACED_PARTS[old].get(line, ""))
    return replace(step, show=show, pointer=pointer)
