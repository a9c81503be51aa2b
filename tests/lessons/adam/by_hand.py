"""Adam written out from the paper, to hold the views to, and ways to open a view."""

from types import SimpleNamespace

import numpy as np

from looplab.lessons.adam.lesson import LESSON
from looplab.lessons.kit.declare.settings import Settings, from_link

# No two of these are alike, so that a swap shows.
UNEVEN = {"lr": 0.2, "beta1": 0.7, "beta2": 0.95, "epsilon": 0.3, "steps": 12}


def link(**query):
    settings, notices = from_link({key: str(value) for key, value in query.items()}, LESSON.controls)
    assert not notices
    return settings


def draw(view, settings=None, **query):
    return LESSON.view(view).draw(settings or link(**query))


def experiment(name, **query):
    (found,) = (each for each in LESSON.experiments if each.id == name)
    return draw(found.view, Settings({**found.start.given, **link(**query).given}))


def close(actual, expected, rtol=2e-5, atol=1e-9):
    """Figures hold float32."""
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(np.asarray(actual, float), expected, rtol=rtol, atol=atol)


def xy(trace):
    return np.transpose([trace["x"], trace["y"]])


def ravine_slope(w, t):
    return w * [1, 60]


def ravine_loss(w):
    return (w[..., 0] ** 2 + 60 * w[..., 1] ** 2) / 2


def adam(
    lr=0.1,
    beta1=0.9,
    beta2=0.999,
    epsilon=1e-8,
    steps=120,
    slope=ravine_slope,
    start=(-2.7, 1.2),
    hat=False,
    corrected=True,
    amsgrad=False,
    wall=np.inf,
):
    """`w` and `loss` include the start. The rest are [steps, 2]. `lr` may be a function of t."""
    path, rows, m, v, used = [np.array(start, float)], [], 0, 0, 0
    for t in range(1, steps + 1):
        g = slope(path[-1], t) * np.ones(2)
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        used = np.maximum(used, v) if amsgrad else v
        c1, c2 = (1 - beta1**t, 1 - beta2**t) if corrected else (1, 1)
        root = np.sqrt(used / c2)
        step = -(lr(t) if callable(lr) else lr) * m / c1 / (root + (epsilon / c2**0.5 if hat else epsilon))
        path.append(np.clip(path[-1] + step, -wall, wall))
        rows.append((g, m, v, m / c1, root, step))
    terms = dict(zip(("g", "m", "v", "m_hat", "root", "step"), np.swapaxes(rows, 0, 1), strict=True))
    return SimpleNamespace(w=np.array(path), loss=ravine_loss(np.array(path)), **terms)


def arrival(loss):
    """The step from which at most 0.01% of the first loss is left, or None."""
    last_away = np.flatnonzero(loss > 1e-4 * loss[0])[-1]
    return None if last_away == len(loss) - 1 else last_away + 1


def regression_data(scatter):
    """The features [200, 2] and the targets [200]."""
    rng = np.random.default_rng(0)
    features = np.c_[rng.normal(size=200), np.arange(200) < 6]
    return features, 1.5 * features.sum(axis=1) + rng.normal(scale=scatter, size=200)
