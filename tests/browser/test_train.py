import json
import re

import pytest
from playwright.sync_api import expect

from benchmarks.serving import ROOT, serve, streamlit
from tests.browser.visitor import Visitor

# The app on a server with one lane, where a run with 33 units never ends by itself.
ONE_LANE = """
import sys
sys.path.insert(0, {root!r})
from looplab.engine.training.loop import Training
from looplab.lessons.server import training
from looplab.lessons.train.runs import plans

def endless(train, test, design, vectors, epochs, *rest):
    return Training(train, test, design, vectors, 10**6 if design.hidden == 33 else epochs, *rest)

plans.Training, training.LANES, training.MOST_SECONDS, training.QUEUE._grace = endless, 1, 10**6, 1

import streamlit as st
from looplab.lessons.catalog import COURSE
from looplab.lessons.server.routes import routes

app = st.App({root!r} + "/lessons/navigation.py", routes=routes(COURSE, ""))
"""


def test_a_paced_run_draws_as_it_goes_and_stop_ends_it(visitor):
    visitor.open("train", timer_ms=100, epochs=50)
    visitor.stage.evaluate("stage => { stage.dataset.mark = 'first' }")
    visitor.control("train").get_by_role("button").click()
    expect(visitor.summary).to_contain_text(re.compile(r"is training: epoch ([2-9]|\d\d) of 50"))
    expect(visitor.stage.locator(".point").first).to_be_attached()
    visitor.nudge("epochs", "ArrowLeft")  # the controls stay alive, and the drawing carries on
    expect(visitor.stage).to_contain_text("settings have changed")
    now = visitor.summary.inner_text()
    expect(visitor.summary).not_to_have_text(now)
    visitor.button("Stop").click()
    expect(visitor.summary).to_contain_text("was stopped after")
    expect(visitor.button("Stop")).to_be_disabled()
    assert visitor.link["epochs"] == "49"
    assert visitor.stage.get_attribute("data-mark") == "first"  # never remounted


@pytest.mark.parametrize("way", ["quick", "slow", "touch"])
def test_a_press_straight_after_typing_trains_at_the_typed_rate(new_visitor, way):
    visitor = new_visitor(phone=way == "touch").open("train", model="mean", epochs=1, rows=100)
    expect(visitor.summary).to_contain_text("The mean of vectors")
    visitor.box("lr").fill("0.0123")
    visitor.press(re.compile("Train$"), way)
    expect(visitor.stage).to_contain_text("Run B")
    expect(visitor.stage).to_contain_text("rate 0.0123")
    expect(visitor.stage).not_to_contain_text("settings have changed")


@pytest.mark.parametrize(("way", "key", "value"), [("choose", "model", "Mean"), ("type", "epochs", 1)])
def test_a_refusal_goes_once_its_advice_is_followed(visitor, way, key, value):
    visitor.open("train", epochs=50, batch_size=1, hidden=256)
    visitor.control("train").get_by_role("button").click()
    refusal = visitor.page.get_by_text("and the limit is 30 s")
    expect(refusal).to_be_visible()
    getattr(visitor, way)(key, value)
    expect(refusal).to_have_count(0)


def test_the_menu_leads_back_to_a_run_and_its_settings(visitor):
    visitor.open("train", model="mean", epochs=3, corpus="negation")
    expect(visitor.summary).to_contain_text("The mean of vectors")
    visitor.page.get_by_role("link", name="Pacing", exact=True).click()
    expect(visitor.control("work_ms")).to_be_visible()
    visitor.page.get_by_role("link", name="Train", exact=True).click()
    expect(visitor.box("epochs")).to_have_value("3")
    expect(visitor.page).to_have_url(re.compile("corpus=negation"))
    expect(visitor.stage).to_contain_text("Run A: Mean on Negation")


def test_runs_are_compared_restored_and_downloaded(visitor):
    visitor.open("train", view="compare", model="cnn1d", epochs=2)
    visitor.button("Bucketed against random").click()
    expect(visitor.summary).to_contain_text("Bucketing took padding")
    visitor.stage.get_by_role("button", name="B", exact=True).click()
    expect(visitor.stage.get_by_role("button", name="B", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )
    expect(visitor.page).to_have_url(re.compile("num_buckets=1"))
    assert len(visitor.download("Runs as CSV").splitlines()) == 1 + 2 * 2


def test_a_part_opens_its_lesson_with_its_settings(visitor):
    visitor.open("train", model="mean", batch_size=16)
    with visitor.page.context.expect_page() as opened:
        visitor.stage.get_by_role("link", name="Buckets").click()
    expect(opened.value.locator(".st-key-batch_size [type=text]")).to_have_value("16")


@pytest.mark.parametrize("way", ["hover", "focus", "tap"])
def test_pointing_at_a_word_colours_the_earlier_ones_and_asks_the_server_for_nothing(new_visitor, way):
    visitor = new_visitor(phone=way == "tap")
    sent = visitor.requests_for_runs()
    visitor.open("train", step=11)
    words, numbers = visitor.stage.locator(".reach span"), visitor.stage.locator(".reach small:visible")
    expect(numbers).to_have_count(11)
    from_the_last = numbers.all_inner_texts()
    visitor.rest()
    sent.clear()
    getattr(words.nth(4), way)()
    expect(numbers).to_have_count(5)
    assert numbers.all_inner_texts() != from_the_last[:5]
    assert len(set(numbers.evaluate_all("all => all.map(n => getComputedStyle(n).backgroundColor)"))) > 2
    assert not sent


def test_a_finished_cnn_opens_on_layouts_and_is_gone_after_a_reload(visitor):
    visitor.open("train", model="cnn1d", corpus="negation", hidden=3, widths="2,3", epochs=2)
    expect(visitor.summary).to_contain_text("The CNN1D gets")
    accuracy = re.search(r"\d+%", visitor.summary.inner_text())[0]
    visitor.button("Draw the network of run A").click()
    expect(visitor.page).to_have_url(re.compile(r"layouts\?.*run="))
    expect(visitor.stage).to_contain_text(re.compile(f"[Rr]un A.*{accuracy}"))
    visitor.page.reload()
    expect(visitor.page.get_by_text("Train the model on the Train page").first).to_be_visible()


def test_the_code_tab_offers_the_texts(visitor):
    visitor.open("train", stage=False, view="code", corpus="negation", rows=50)
    rows = list(map(json.loads, visitor.download("test.jsonl").splitlines()))
    assert (len(rows), {row["label"] for row in rows}) == (10, {"negative", "positive"})


def test_a_dropped_connection_frees_its_runs_for_the_next_visitor(browser, tmp_path):
    script = tmp_path / "app.py"
    script.write_text(ONE_LANE.format(root=str(ROOT)))
    with serve(command=streamlit(str(script))) as server:
        leaver, stayer = Visitor(browser, server.url), Visitor(browser, server.url)
        leaver.open("train", epochs=50, hidden=33).control("train").get_by_role("button").click()
        expect(leaver.summary).to_contain_text("is training")
        stayer.open("train", model="mean", epochs=1)
        expect(stayer.summary).to_contain_text("waiting for its turn, in place")
        leaver.page.context.close()
        expect(stayer.summary).to_contain_text("The mean of vectors")
        stayer.page.context.close()
        assert server.errors == []
