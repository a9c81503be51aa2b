"""What must hold on any screen."""

from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

# Streamlit's own widgets are not ours to mend.
OURS = ".stage, .slider, .st-key-step-text, .step-count, "
OURS += ".notice, .tally, .copy, .return, [class*=st-key-part-], .st-key-way-in, "
OURS += ".st-key-practice [data-testid=stHtml]"


def serious_findings(page):
    found = Axe().run(page, context=OURS).response["violations"]
    return [
        (v["id"], node["html"][:200])
        for v in found
        if v["impact"] in ("serious", "critical")
        for node in v["nodes"]
    ]


def too_wide(page):
    return page.evaluate(
        "(({scrollWidth: a, clientWidth: b}) => a > b)(document.querySelector('[data-testid=stMain]'))"
    )


def projector_faults(visitor):
    visitor.rest()
    return visitor.page.evaluate(Path(__file__).with_name("projector.js").read_text(encoding="utf-8"))
