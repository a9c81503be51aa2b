"""What a slider move costs on a typed loss, as a multiple of its cost on a built-in surface.

Each move reads the link, runs the optimizer and draws the first tab. Streamlit's own work is the same for
both, so it is left out: it would only flatter the ratio.
"""

import sys
from functools import partial
from itertools import count

from benchmarks.measure import best_times, report
from looplab.lessons.adam.lesson import LESSON
from looplab.lessons.kit.declare.settings import from_link

PAIRS = {"ravine": "(x^2 + 60y^2)/2", "rosenbrock": "(1 - x)^2 + 100(y - x^2)^2"}
MOVES = 40
_moves = count()


def drag(link: dict[str, str], most: float) -> None:
    """Across a tenfold range of rates. No rate comes twice, so no run is found in a cache."""
    for index in range(MOVES):
        rate = most * 10 ** (-index / MOVES) * (1 + 1e-9 * next(_moves))
        settings, notices = from_link(link | {"lr": repr(rate)}, LESSON.controls)
        draw = LESSON.views[0].draw
        assert draw is not None
        assert not notices
        draw(settings)


def main() -> bool:
    met = []
    for surface, formula in PAIRS.items():
        for optimizer, most in [("adam", 0.3), ("sgd", 0.001)]:
            shared = {"optimizer": optimizer, "start_x": "-1.2", "start_y": "1"}
            links = {"typed": shared | {"loss": formula}, "built in": shared | {"surface": surface}}
            times = best_times({name: partial(drag, link, most) for name, link in links.items()})
            what = f"{optimizer} on {surface}: {1000 * times['typed'] / MOVES:.1f} ms typed, ÷ built in"
            met.append(report(what, times["typed"] / times["built in"], most=1.3))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
