import re
from itertools import combinations

import numpy as np
import pytest

from looplab.lessons.buckets.controls import BATCH
from looplab.lessons.kit.stage.palette import BLUE, GREEN, ORANGE
from tests.lessons.buckets.by_hand import LENGTHS, draw, epochs
from tests.scenes import panel, text_of

pytestmark = pytest.mark.usefixtures("eleven_texts")


def test_threads_follow_one_batch_through_the_samplers_epochs():
    four = epochs(4)
    start = max(k for k, batch in enumerate(four[0]) if len(batch) == 3)
    homes = [
        [next(k for k, batch in enumerate(epoch) if text in batch) for text in four[0][start]]
        for epoch in four
    ]
    scene = draw("epochs", batch=start + 1, epoch=3)
    html = panel(scene, "Epochs").html
    assert scene.summary.startswith(
        f"In epoch 3, the 3 texts of batch {start + 1} are in {len(set(homes[2]))} different b"
    )
    assert scene.scrubber.start == 2
    for frame, home in enumerate(homes):
        together = sum(a == b for a, b in combinations(home, 2)) / 3
        assert f"batch {start + 1}, {together:.0%} share a batch now" in text_of(scene, frame=frame)
    threads = re.findall(r"M(\d+) \d+C\d+ \d+ \d+ \d+ (\d+) \d+", html)
    expected = [pair for k in range(3) for pair in zip(homes[k], homes[k + 1], strict=True)]
    assert [(int(old) // 16, int(new) // 16) for old, new in threads] == expected
    dots = [float(x) for x in re.findall(r"cx='([\d.]+)%", html)]
    assert dots == [20 * k + 10 for home in homes for k in dict.fromkeys(home)]


def test_a_cell_has_its_buckets_colour_and_its_batchs_number():
    figure = panel(draw("epochs"), "Epochs")
    strips = re.findall(r"class=strip data-frames=(\d)-4 stroke='(#\w+)' d='([^']*)'", figure.html)
    drawn = {
        (int(epoch), int(x) // 16): colour
        for epoch, colour, path in strips
        for x in re.findall(r"M(\d+)", path)
    }
    colours = np.where(LENGTHS <= 8, BLUE, np.where(LENGTHS <= 14, ORANGE, GREEN))
    assert drawn == {
        (e, k): colours[batch[0]] for e, epoch in enumerate(epochs(4)) for k, batch in enumerate(epoch)
    }
    assert re.findall(r"data-click=(\d) d='M(\d+)", figure.html) == [
        (str(k + 1), str(16 * k + 8)) for k in range(5)
    ]
    assert re.findall(r">Epoch (\d)<", figure.html) == list("1234")
    assert figure.on_click("2") == {BATCH: 2}
