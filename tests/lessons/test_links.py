"""The link holds a page's state."""

import pytest
from streamlit import rerun
from streamlit.testing.v1 import AppTest

from looplab.lessons.kit.classroom.lecture_format import read_lecture
from looplab.lessons.kit.classroom.lecture_link import pack
from looplab.lessons.kit.page import link
from tests.pages import link_of, move, open_page, sliders, summary_of


def test_a_control_writes_the_link_and_a_link_sets_the_control():
    app = open_page("pacing")
    before = summary_of(app)
    move(app, "work_ms", 200)
    assert link_of(app) == {"work_ms": "200"}
    assert before != summary_of(app) == summary_of(open_page("pacing", work_ms=200))


def test_an_exact_value_can_be_typed():
    app = open_page("adam")
    move(app, "lr", "0.0123")
    assert link_of(app) == {"lr": "0.0123"}
    assert sliders(app)["lr"]["text"] == "0.0123"


def test_a_bad_typed_value_changes_nothing():
    app = open_page("adam", beta1=0.5)
    move(app, "beta1", "1")
    assert link_of(app) == {"beta1": "0.5"}
    assert "β₁, for the mean gradient m takes a number from 0" in app.warning[0].value
    assert not move(app, "beta1", 0.8).warning


@pytest.mark.parametrize(("view", "key"), [("path", "loss"), ("gradients", "gradients")])
def test_a_refusal_stays_beside_its_box_while_the_box_is_wrong(view, key):
    app = open_page("adam", view=view)
    app.text_input(key).set_value("2 +* oops").run()
    move(app.run(), "lr", 0.01)
    (warning,) = app.warning
    assert app.text_input(key).value == "2 +* oops"
    assert (app.text_input(key).label in warning.value, f"{key}=" in warning.value) == (True, False)
    assert not app.button("reset").click().run().warning
    assert app.text_input(key).value != "2 +* oops"


@pytest.mark.parametrize(
    ("path", "key", "value"),
    [
        ("adam", "beta1", "1"),
        ("adam", "lr", "1e999"),
        ("adam", "lr", "nan"),
        ("buckets", "batch_size", "0"),
        ("activations", "gate", "nope"),
        ("layouts", "format", "CNN3D"),
        ("pacing", "timer_ms", "0.5"),
        ("pacing", "experiment", "nope"),
    ],
)
def test_a_bad_value_gives_the_default_and_a_notice(path, key, value):
    app = open_page(path, **{key: value})
    assert f"`{key}={value}`" in app.warning[0].value
    assert summary_of(app) == summary_of(open_page(path, hide=""))  # a bare address has its own opening


def test_a_notice_quotes_markup_as_code():
    notice = open_page("pacing", mode="`![x](http://127.0.0.1/x)\n# big").warning[0].value
    assert "`mode=ˋ![x](http://127.0.0.1/x) # big`" in notice


def test_a_misspelt_key_is_pointed_out_and_a_strangers_is_not():
    assert "Did you mean `timer_ms`?" in open_page("pacing", timerms=5).warning[0].value
    assert not open_page("pacing", utm_source="mail").warning


def test_reset_leaves_what_the_link_has_locked():
    app = open_page("pacing", work_ms=10, timer_ms=20, lock="timer_ms")
    assert sliders(app)["timer_ms"]["locked"]
    assert link_of(move(app, "timer_ms", 50))["timer_ms"] == "20"
    app.button("reset").click().run()
    assert link_of(app) == {"timer_ms": "20", "lock": "timer_ms"}


def test_a_hidden_control_still_applies():
    app = open_page("pacing", work_ms=10, hide="work_ms")
    assert list(sliders(app)) == ["timer_ms", "jitter"]
    assert "every 510 ms" in summary_of(app)


def test_settings_reach_the_train_page_only_when_asked():
    app = open_page("pacing")
    move(app, "timer_ms", 20)
    app.button("onward").click().run()
    assert link_of(app)["timer_ms"] == "20"
    assert app.button("train")


def page_with_a_plain_button():
    import streamlit as st

    from looplab.lessons.catalog import COURSE
    from looplab.lessons.kit.page.lesson_page import show

    show(COURSE, "pacing")
    st.button("Plain", key="plain")


def test_a_plain_button_does_not_undo_a_change_that_the_address_still_lacks():
    app = AppTest.from_function(page_with_a_plain_button, default_timeout=120).run()
    stamp = app.pagination("stamp").value
    app.button_group("mode").set_value("ADDITIVE").run().run()
    app.query_params.clear()  # as a browser sends them, if it presses before the new page has arrived
    app.pagination("stamp").set_value(stamp)
    app.button("plain").click().run()
    assert link_of(app) == {"mode": "ADDITIVE"}
    app.query_params.clear()  # and this is Back
    assert summary_of(app.run()) == summary_of(open_page("pacing"))


def test_a_widgets_old_value_undoes_no_reset_but_can_be_chosen_again():
    app = open_page("pacing", mode="ADDITIVE")
    stamp = app.pagination("stamp").value
    app.button("reset").click().run().pagination("stamp").set_value(stamp)
    assert link_of(app.button_group("mode").set_value("ADDITIVE").run()) == {}
    assert link_of(app.button_group("mode").set_value("ADDITIVE").run()) == {"mode": "ADDITIVE"}


def test_a_widgets_value_from_two_steps_ago_is_no_change():
    surfaces = ("saddle", "cliff", "plateau")
    steps = "".join(f"## A step\n/adam?surface={name}\ncontrols: surface\n\nLook.\n\n" for name in surfaces)
    app = open_page("adam", lecture=pack(read_lecture(f"---\nlooplab: 1\n---\n{steps}")), step=1)
    stamp = app.pagination("stamp").value
    for _ in range(2):
        next(button for button in app.button if button.label.startswith("Next")).click().run()
    app.pagination("stamp").set_value(stamp)
    app.selectbox("surface").set_value("saddle").run()
    assert (link_of(app)["step"], app.selectbox("surface").value) == ("3", "plateau")
    assert link_of(app.selectbox("surface").set_value("saddle").run())["surface"] == "saddle"


def test_a_misspelt_key_under_lock_gets_a_notice():
    notice = open_page("pacing", lock="work_ms,timerms").warning[0].value
    assert (
        notice == "The link's `lock` names `timerms`, which is not a control here. Did you mean `timer_ms`?"
    )


@pytest.mark.parametrize(
    ("path", "experiment", "lock", "then"),
    [
        ("pacing", "sleep-or-period", "all", {"experiment": "two-timers", "lock": "all"}),
        (
            "train",
            "rnn-blows-up",
            "model,timer_ms",
            {"experiment": "sleep-or-period", "lock": "model,timer_ms"},
        ),
    ],
)
def test_the_next_experiment_keeps_the_locks(path, experiment, lock, then):
    app = open_page(path, experiment=experiment, lock=lock)
    next(button for button in app.button if button.label == "Next experiment").click().run()
    assert link_of(app).items() >= then.items()
    assert not app.warning


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_a_lock_holds_through_a_guide_and_its_value_returns():
    app = open_page("adam", lr=0.25, lock="lr").button("guide").click().run()
    app.button("next-step").click().run()
    assert sliders(app)["lr"]["locked"]
    reloaded = press(open_page("adam", **link_of(app)), "Whole lesson")
    assert (link_of(reloaded)["lr"], link_of(reloaded)["lock"]) == ("0.25", "lr")
    assert "held" not in link_of(reloaded)


def test_an_experiment_says_when_a_lock_bars_its_goal_and_gives_the_locked_value_back():
    app = press(open_page("adam", lr=0.25, lock="lr,momentum", present="true"), "Next experiment")
    press(app, "Skip")
    assert any("goal may be out of reach" in each.proto.body for each in app.get("html"))
    press(press(press(app, "Leave"), "Experiments"), "Back to the open lesson")
    assert link_of(app) == {"lr": "0.25", "lock": "lr,momentum"}


def test_a_lock_goes_to_train_with_its_setting():
    app = open_page("adam", lr=0.25, lock="lr,surface").button("onward").click().run()
    assert (link_of(app)["lr"], link_of(app)["lock"]) == ("0.25", "lr")


def test_a_locked_surface_locks_the_typed_loss_too():
    assert open_page("adam", lock="surface").text_input("loss").disabled
    assert not open_page("adam", lock="lr").selectbox("optimizer").disabled


def by_the_menu(app, path):
    app.query_params.clear()
    return app.switch_page(f"{path}/page.py").run()


def test_the_texts_of_an_opening_do_not_follow_the_visitor_but_chosen_ones_do():
    app = open_page("buckets")
    assert link_of(app)["corpus"] == "samples"
    assert "corpus" not in link_of(by_the_menu(app, "layouts"))
    for corpus in ("own", "samples"):
        by_the_menu(app, "buckets").selectbox(key="corpus").select(corpus).run()
        assert link_of(by_the_menu(app, "layouts"))["corpus"] == corpus


@pytest.mark.parametrize("way_out", ["Whole lesson", "the menu"])
def test_a_guide_leaves_the_chosen_texts_as_they_were(way_out):
    app = open_page("buckets", corpus="own").button("guide").click().run()
    for _ in range(3):
        app.button("next-step").click().run()
    if way_out == "the menu":
        by_the_menu(app, "buckets")
    else:
        press(app, way_out)
    assert link_of(app)["corpus"] == "own"


@pytest.mark.parametrize(
    ("change", "wanted"),
    [
        (lambda app: app.text_input("loss").set_value("x^2").run(), {"loss": "x^2"}),
        (lambda app: move(app, "lr", 0.3), {"lr": "0.3"}),
    ],
)
def test_a_change_outlives_a_callback_that_streamlit_drops(change, wanted, monkeypatch):
    app, enter = open_page("adam", hide=""), link.enter
    monkeypatch.setattr(link, "enter", lambda *_: (monkeypatch.setattr(link, "enter", enter), rerun()))
    assert link_of(change(app)) == wanted | {"hide": ""}
