"""A surface as a picture. A contour trace would be traced anew on every frame, so the map is a cached PNG."""

import io
from base64 import b64encode
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PIL import Image

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.surfaces import Point

SURFACE_CAPTIONS = {
    "ravine": "Steep across, gentle along. Adam scales each weight's step by itself, which suits a ravine "
    "along an axis. Rotate it 45° and that edge shrinks.",
    "rosenbrock": "A narrow valley that bends. The steep start swells v, so Adam crawls along the floor. "
    "A shorter memory, β₂ = 0.9, gets much further.",
    "saddle": "The start is a millionth off the ridge. Adam leaves at once, since it divides a tiny gradient "
    "by its own size. With ε = 0.1 it slides to the saddle first.",
    "plateau": "Out here the gradient is tiny, and Adam crosses at full speed all the same. "
    "Raise ε above the gradient, to 0.01, and it stalls.",
    "minima": "Adam settles in the first dip that can hold it. A rate of 0.7 carries it over the ripples.",
    "cliff": "One huge gradient at the edge swells v, and every later step is short. "
    "Clipping prevents that: see the Clipping tab.",
    "regression": "A line fitted on minibatches of 8 rows. Only 6 rows in 200 have w₂'s feature, "
    "so w₂ moves in bursts and lags behind w₁.",
}
# The loss is raised to this power before it is drawn, so that the low ground gets its share of contours.
_POWER = {
    "ravine": 0.3,
    "rosenbrock": 0.24,
    "saddle": 0.5,
    "plateau": 1,
    "minima": 0.8,
    "cliff": 0.3,
    "regression": 0.4,
}
_LOW_TO_HIGH = ((110, 215, 160), (40, 175, 185), (45, 125, 205), (75, 80, 185))  # red, green and blue
_BANDS, _SHADES, _PIXELS = 14, 3, (640, 480)


@dataclass(frozen=True)
class SurfaceRegion:
    """The part of a landscape that decides its picture."""

    land: Landscape
    box: tuple[Point, Point]

    def grid(self, columns: int, rows: int) -> tuple[Floats, Floats, Floats]:
        """x [columns], y [rows] and the loss [rows, columns]."""
        x, y = (
            np.linspace(*span, count, dtype=np.float32)
            for span, count in zip(self.box, (columns, rows), strict=True)
        )
        return x, y, self.land.surface.loss(x, y[:, None])

    def height(self, loss: Floats) -> Floats:
        height: Floats = np.maximum(loss - self.land.surface.lowest, 0) ** _POWER[self.land.name]
        return height


def visible_region(land: Landscape) -> SurfaceRegion:
    """The surface's own box, widened if the start lies outside it."""
    x, y = (
        (min(low, round(at - 0.2, 1)), max(high, round(at + 0.2, 1)))
        if not low <= at <= high
        else (low, high)
        for (low, high), at in zip(land.surface.box, land.start, strict=True)
    )
    return SurfaceRegion(
        replace(land, start_x=None, start_y=None, noise=0, seed=0, steps=1, precision="float64"), (x, y)
    )


@lru_cache(maxsize=256)  # at most 40 kB each
def picture(region: SurfaceRegion) -> str:
    """Contour bands as a data URI. They are see-through, so they suit a light page and a dark one."""
    height = region.height(region.grid(*_PIXELS)[2])[::-1]
    level = height * np.float32((_BANDS - 0.5) / height.max())
    rise, run = np.gradient(level)
    nearest = np.maximum(np.rint(level), 1)
    pixels_away = np.abs(level - nearest) / (np.sqrt(rise * rise + run * run) + 1e-9)
    line = np.rint(np.maximum(1 - pixels_away, 0) * (_SHADES - 1))
    image = Image.fromarray((np.floor(level) * _SHADES + line).astype(np.uint8))
    band, shade = np.divmod(np.arange(_BANDS * _SHADES), _SHADES)
    stops = np.linspace(0, _BANDS - 1, len(_LOW_TO_HIGH))
    colours = np.stack([np.interp(band, stops, channel) for channel in np.transpose(_LOW_TO_HIGH)], axis=1)
    image.putpalette(colours.astype(np.uint8).tobytes())
    opacity = (14 + 9 * band + 32 * shade).astype(np.uint8)
    file = io.BytesIO()
    image.save(file, "PNG", transparency=opacity.tobytes())
    return "data:image/png;base64," + b64encode(file.getvalue()).decode()
