"""A surface as a picture. A contour trace would be traced anew on every frame, so the map is a cached PNG."""

import io
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from PIL import Image

from looplab.engine.checks import Floats, Ints
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.framing import frame
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.surfaces import Point

# The loss is raised to this power before it is drawn, so that the low ground gets its share of contours.
_POWER = {
    "ravine": 0.3,
    "rosenbrock": 0.24,
    "saddle": 0.5,
    "plateau": 1,
    "minima": 0.8,
    "cliff": 0.3,
    "regression": 0.4,
    "typed": 0.45,
}
_LOW_TO_HIGH = ((110, 215, 160), (40, 175, 185), (45, 125, 205), (75, 80, 185))  # red, green and blue
_NO_VALUE = (128, 128, 128, 90)  # a see-through grey, outside the domain of a typed loss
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

    @property
    def far(self) -> float:
        """A distance from 0 that is well outside the picture."""
        return max(1e3, 10 * float(np.abs(self.box).max()))

    @cached_property
    def _span(self) -> tuple[float, float]:
        """The losses that the colours cover. A typed loss may have no top or bottom, so its ends are cut."""
        lowest = self.land.surface.lowest
        if not self.land.typed:
            return lowest, np.inf
        loss = self.grid(41, 31)[2]
        known = loss[np.isfinite(loss)].clip(-1e30, 1e30)
        low, high = np.percentile(known, [1, 98]).tolist() if known.size else (0, 1)
        return lowest if -1e30 < lowest < low else low, high

    def height(self, loss: Floats) -> Floats:
        low, high = self._span
        height: Floats = np.maximum(np.minimum(loss, high) - low, 0) ** _POWER[self.land.name]
        return height


def visible_region(land: Landscape, runs: Sequence[Trajectory] = ()) -> SurfaceRegion:
    """A surface's own box, widened if the start lies outside it. A typed loss is framed on `runs`."""
    x, y = (
        (min(low, round(at - 0.2, 1)), max(high, round(at + 0.2, 1)))
        if not low <= at <= high
        else (low, high)
        for (low, high), at in zip(land.surface.box, land.start, strict=True)
    )
    plain = replace(land, start_x=None, start_y=None, noise=0, seed=0, steps=1, precision="float64")
    plain = replace(plain, batch_size=1)
    return SurfaceRegion(plain, frame(land, runs) if land.typed else (x, y))


def _colour_numbers(height: Floats) -> Ints:
    """Each pixel's index in the palette: its band, and how near it is to a contour line.

    It works in place, since making a new array of this size takes longer than the arithmetic does.
    """
    level = np.fmax(height, 0, dtype=np.float32)
    level *= (_BANDS - 0.5) / max(level.max(), 1e-30)
    slope, run = np.gradient(level)
    slope *= slope
    slope += np.square(run, out=run)
    np.sqrt(slope, out=slope)
    away = np.rint(level, out=run).clip(1, out=run)  # the nearest line, and then the levels from there
    away -= level
    np.abs(away, out=away)
    numbers = level.astype(np.uint8) * np.uint8(_SHADES)
    numbers += away < 0.75 * slope  # the line's soft edge
    numbers += away < 0.25 * slope  # its middle
    numbers[np.isnan(height)] = _BANDS * _SHADES
    return numbers


@lru_cache(maxsize=256)  # at most 40 kB each
def picture(region: SurfaceRegion) -> str:
    """Contour bands as a data URI. They are see-through, so they suit a light page and a dark one."""
    image = Image.fromarray(_colour_numbers(region.height(region.grid(*_PIXELS)[2]))[::-1])
    band, shade = np.divmod(np.arange(_BANDS * _SHADES), _SHADES)
    stops = np.linspace(0, _BANDS - 1, len(_LOW_TO_HIGH))
    colours = np.stack([np.interp(band, stops, channel) for channel in np.transpose(_LOW_TO_HIGH)], axis=1)
    image.putpalette(colours.astype(np.uint8).tobytes() + bytes(_NO_VALUE[:3]))
    opacity = (14 + 9 * band + 32 * shade).astype(np.uint8)
    file = io.BytesIO()
    image.save(file, "PNG", transparency=opacity.tobytes() + bytes(_NO_VALUE[3:]))
    return "data:image/png;base64," + b64encode(file.getvalue()).decode()
