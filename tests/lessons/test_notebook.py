"""`lessons.show`: any link's view, with no server."""

import io
import json
import subprocess
import sys
from urllib.parse import parse_qsl

import numpy as np
import pandas
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from looplab import lessons
from looplab.engine import InputError
from looplab.engine.reading import scan_corpus
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.guides import guide_of
from looplab.lessons.kit.declare.downloads import as_numbers
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.server import sources
from tests import guides
from tests.pages import ROOT, open_page, stage_of

VIEWS = [f"/{lesson.path}?view={view.key}" for lesson in COURSE.lessons for view in lesson.views]


@pytest.mark.parametrize("link", VIEWS)
def test_every_view_has_a_sentence_figures_and_numbers(link):
    view = lessons.show(link)
    assert view.summary
    assert all(figure.data for figure in view.figures)
    assert view.data is None or len(view.data.select_dtypes("number").dropna(how="all"))
    assert view.data is not None or not view.figures


@pytest.mark.parametrize(
    "link",
    [
        "/adam?optimizer=sgd&lr=0.01",
        "/activations",
        "/activations?view=curves",
        "/buckets",
        "/layouts?view=kernel",
        "/train",
        "/pacing?step=1&work_ms=7",
    ],
)
def test_the_sentence_is_the_pages(link):
    path, _, query = link[1:].partition("?")
    assert lessons.show(link).summary == stage_of(open_page(path, **dict(parse_qsl(query))))["summary"]


def test_every_experiment_opens_on_its_set_up_under_the_links_own_values():
    for lesson, experiment in COURSE.experiments:
        expected = lesson.view(experiment.view).draw(experiment.start).summary
        assert lessons.show(f"/{lesson.path}?experiment={experiment.id}").summary == expected
    link = "/adam?experiment=too-large-a-step"
    assert lessons.show(f"{link}&lr=0.001").summary != lessons.show(link).summary


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.path)
def test_every_step_with_a_figure_opens(lesson):
    guide = guide_of(lesson)
    for number, step in enumerate(guide.steps if guide else (), 1):
        if step.path:
            view, expected = lessons.show(f"/{lesson.path}?step={number}"), guides.OpenStep(step)
            assert view.summary
            if not expected.view.prepare and not expected.experiment:
                charts = [panel.title for panel in expected.scene.panels if hasattr(panel, "layout")]
                assert view.summary == expected.scene.summary
                assert [figure.layout.title.text for figure in view.figures] == charts


def test_adams_path_has_its_csvs_table_and_a_finished_figure():
    view = lessons.show(" https://example.org/lab/adam/?optimizer=sgd&lr=0.01&utm_source=mail#top")
    data = view.data
    assert list(data.columns[:4]) == ["step", "w1", "w2", "loss"]
    assert list(data.select_dtypes("number")) == list(data)
    np.testing.assert_allclose(data.w1.diff()[1:], -0.01 * data.g1[1:], atol=1e-12)
    (path,) = view.figures[0].select_traces({"name": "SGD"})
    np.testing.assert_allclose(path.x, data.w1, rtol=1e-6)
    scene = COURSE["adam"].view("path").draw(Settings({"optimizer": "sgd", "lr": 0.01}))
    saved = pandas.read_csv(io.BytesIO(scene.downloads[0].make()))
    pandas.testing.assert_frame_equal(data, saved)


@pytest.mark.parametrize(
    ("link", "rows", "column", "by_hand"),
    [
        ("/adam?view=inside&lr=0.1", "t == 1", "c1", [0.1]),
        ("/adam?view=compare&steps=10", "run.str.startswith('SGD')", "step", range(11)),
        ("/activations?show=SIGMOID", "x == 0", "slope", [0.25]),
        ("/activations?view=table", "function == 'tanh'", "lowest", [-1]),
        ("/layouts?text=a+b+c%0Ad", "sentence == 1", "mask", [1, 0, 0]),
        ("/train?view=forward", "text == 'great fun'", "x", [1.5]),
        ("/buckets?view=one_batch&sentence=a+b", "text == 'a b'", "length", [2]),
    ],
)
def test_a_table_holds_the_views_numbers(link, rows, column, by_hand):
    np.testing.assert_allclose(lessons.show(link).data.query(rows)[column], by_hand)


def test_a_row_of_the_map_is_the_run_with_its_settings():
    row = lessons.show("/adam?view=map").data.iloc[64 * 20 + 30]
    run = lessons.show(f"/adam?lr={row.lr}&beta1={row.beta1}").data
    assert row.loss == pytest.approx(run.loss.iloc[-1])


def test_words_stay_words_in_a_table():
    frame = as_numbers({"g": ["", 2, "nan"], "text": ["nan"] * 3, "id": ["1", "", "3"], "on": [True, "", ""]})
    np.testing.assert_equal(frame.g.to_numpy(), [np.nan, 2, np.nan])
    assert frame[["text", "id", "on"]].iloc[0].tolist() == ["nan", "1", True]


def test_train_trains_to_the_end_and_gives_numpy_its_threads_back():
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        view = lessons.show("/train?corpus=negation&model=mean&epochs=3&seed=77")
        assert threadpool_info() == before
    assert view.data.epoch.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (None, "link must be"),
        ("/", "/adam"),
        ("/adom", "/adam"),
        ("http://[/adam", "link must be"),
        ("/adam?lr=%ff", "link must be"),
        ("/adam?lr=fast", "lr=.fast. .* is not a number"),
        ("/adam?lr=", "lr=.. .* is not a number"),
        ("/adam?optimiser=sgd", "Did you mean 'optimizer'"),
        ("/adam?view=nothing", "view must be"),
        ("/adam?experiment=nothing", "experiment must be"),
        ("/pacing?step=99", "no step 99"),
        ("/adam?lecture=optimizers&step=2", "lecture= can't be shown .* Use the step's own link"),
        ("/buckets?corpus=own", "LOOPLAB_DATA"),
        ("/train?corpus=banking77", "Banking77: .* offline"),
    ],
)
def test_a_bad_link_says_why(link, cause, tmp_path, monkeypatch):
    monkeypatch.setenv("LOOPLAB_CACHE", str(tmp_path))
    monkeypatch.setenv("LOOPLAB_OFFLINE", "1")
    with pytest.raises(InputError, match=cause):
        lessons.show(link)
    sources.retry(sources.CORPORA["banking77"])


def test_it_waits_for_data_that_is_slow_to_load(tmp_path, monkeypatch):
    (tmp_path / "mine.txt").write_text("one two three\n" * 7)
    monkeypatch.setenv("LOOPLAB_DATA", str(tmp_path))
    monkeypatch.setattr(sources, "PATIENCE", 0)
    (key,) = sources.class_sources(scan_corpus)
    assert lessons.show(f"/buckets?view=edges&corpus={key}").data.length.tolist() == [3] * 7


def test_the_code_tab_offers_the_view_from_which_it_was_opened():
    app = open_page("adam", view="schedule", lr="0.25")
    summary = stage_of(app)["summary"]
    app.session_state["tabs"] = "Code"
    *start, call = app.run().code[-1].value.splitlines()
    exec("\n".join(start), names := {})
    assert call == 'lessons.show("/adam?view=schedule&lr=0.25")'
    assert eval(call, names).summary == summary
    assert any("pip install ." in caption.value for caption in app.caption)


def run(script):
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_importing_the_package_loads_no_lesson():
    run("import sys, looplab.lessons; assert not {'numpy', 'looplab.lessons.catalog'} & {*sys.modules}")


def test_the_example_notebook_runs_quietly_without_streamlit():
    cells = json.loads((ROOT / "examples/notebook.ipynb").read_text(encoding="utf-8"))["cells"]
    script = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    run(f"{script}\nimport sys\nassert view._repr_html_() and 'streamlit' not in sys.modules")
