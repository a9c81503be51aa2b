"""Progress in the browser: an old record, two tabs, and storage that is refused."""

import json

from playwright.sync_api import expect

from tests.pages import ROOT
from tests.scenes import rows_of

REFUSE_STORAGE = (
    "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})"
)


def handed_in(visitor):
    with visitor.page.expect_download() as arrival:
        visitor.button("Download my answers").click()
    return {row["experiment"]: row for row in rows_of(arrival.value.path().read_bytes())}


def test_an_old_record_and_a_second_tabs_answer_are_both_handed_in(visitor):
    old = (ROOT / "tests/released/progress_1.json").read_text()
    visitor.page.context.add_init_script(f"localStorage['looplab.progress'] ??= {json.dumps(old)}")
    visitor.open(stage=False).page.get_by_text("All experiments").click()
    expect(visitor.page.get_by_text("(done)")).to_have_count(1)
    expect(visitor.page.get_by_text("(tried)")).to_have_count(1)

    other = visitor.second_tab().open("pacing", stage=False, experiment="two-timers")
    other.predict("Every 600 ms")
    expect(visitor.page.get_by_text("(tried)")).to_have_count(2)
    rows = handed_in(visitor)
    assert rows["two-timers"]["prediction"].startswith("Every 600 ms")
    assert rows["sleep-or-period"]["why"] == 'a "beat", I think'


def test_refused_storage_gets_a_warning_and_the_experiment_still_works(visitor):
    visitor.page.add_init_script(REFUSE_STORAGE)
    visitor.open("pacing", stage=False, experiment="sleep-or-period")
    expect(visitor.page.get_by_text("your answers will be lost")).to_be_visible()
    visitor.predict("Every 535 ms")
    expect(visitor.summary).to_contain_text("535")


def test_the_next_student_starts_afresh_after_a_download(visitor):
    old = (ROOT / "tests/released/progress_1.json").read_text()
    visitor.page.context.add_init_script(f"localStorage['looplab.progress'] ??= {json.dumps(old)}")
    other = visitor.second_tab().open(stage=False)
    other.sees("Goals reached: 1")
    visitor.open(stage=False).page.get_by_text("All experiments").click()
    visitor.button("Start afresh").click()
    assert b"=Student" in visitor.download("Download them first")
    visitor.button("Erase them").click()
    expect(visitor.page.get_by_text("(tried)")).to_have_count(0)
    expect(other.page.get_by_text("Goals reached")).to_have_count(0)
    assert {(row["name"], row["prediction"]) for row in handed_in(visitor).values()} == {("", "")}
    assert "Student" not in visitor.page.evaluate("localStorage['looplab.progress']")
