"""`place` for a raster that is too large for one machine, on any Dask cluster.

Each task is a call of `bitplan.place` on a window, with the units around it fixed. The client keeps
the units, and hands them to the next round as plain data. So a task that Dask runs again after a
worker's death, perhaps with another result, cannot undo what a neighbour relied on.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import dask.array
import numpy as np
from dask.base import compute
from dask.delayed import delayed
from numpy.typing import NDArray

from bitplan import _data, _native, _place
from bitplan._place import Layout
from bitplan._tiles import Tiling, Window, inside

__all__ = ["place"]

# The client reads at most this many rows and columns, to check the options and to draw the ground.
SAMPLE = 600

# The shares of a tile's time that go to its bound, and to each of its seams. It has two seams to itself.
BOUND_SHARE = 0.2
SEAM_SHARE = 0.1

FIGURES = ("row", "col", "x", "y", "value")
Units = NDArray[np.float64]
"""A row of `FIGURES` for each unit."""


def place(
    raster: dask.array.Array,
    *,
    values: dask.array.Array | None = None,
    transform: Any = None,
    time_limit: float = 30,
    threads: int = 1,
    **keywords: Any,
) -> Layout:
    """Places units on a Dask array, of which each chunk is a tile. The bound is true for the whole map.

    It runs on the current Dask client or scheduler. The keywords are those of `bitplan.place`, apart from
    `units`, `spread` and `check`, and with these differences.

    Args:
        values: A Dask array of the raster's shape, or the raster itself.
        time_limit: The seconds for each tile, its seams and its bound included; 0 for no limit.
        threads: The threads for each tile.
    """
    if raster.ndim != 2 or (values is not None and getattr(values, "shape", None) != raster.shape):
        raise ValueError("the raster must have two dimensions, and its values be an array of the same shape")
    is_own_values = values is raster
    layers = [raster] if values is None or is_own_values else [raster, values]
    stride = math.ceil(max(*raster.shape, 1) / SAMPLE)
    sample = compute(*(layer[::stride, ::stride] for layer in layers))
    keywords["threads"] = threads
    arguments = _place.arguments(
        sample[0], values=_values(sample, is_own_values), time_limit=time_limit, **keywords
    )
    mosaic = _native.Mosaic(_data.raster(sample[0], transform), stride, raster.shape, *arguments)
    # Workers get the fixed units as the client has read them.
    keywords.pop("fixed", None)
    keywords["whole"] = mosaic.bounds
    standing = np.array(mosaic.fixed).reshape(-1, 2)
    tiling = Tiling(raster.chunks, mosaic.reach, mosaic.may_wrap)
    placed = _Placed(tiling)

    def run(job: Any, windows: list[Window]) -> Any:
        calls = []
        for window in windows:
            top, bottom, left, right = window
            around = np.vstack([standing, placed.around(window)[:, 2:4]])
            task = _Task(window, mosaic.transform(top, left), standing, around, is_own_values, keywords)
            parts = (layer[top:bottom, left:right] for layer in layers)
            calls.append(delayed(job)(delayed(task, traverse=False), time_limit, *parts))
        return zip(windows, compute(*calls), strict=True)

    bound = 0.0
    for windows in tiling.rounds(tiling.tiles()):
        for window, (units, most) in run(_solve_tile, windows):
            placed.improve(window, units)
            bound += most
    for windows in tiling.rounds(tiling.seams()):
        for window, units in run(_solve_seam, windows):
            placed.improve(window, units)
    return Layout(mosaic.assemble(np.vstack([units[:, 2:] for units in placed.by_tile]), bound))


class _Placed:
    """The units so far, tile by tile. No two of them conflict."""

    def __init__(self, tiling: Tiling) -> None:
        self.tiling, self.tiles = tiling, np.array(tiling.tiles())
        self.by_tile: list[Units] = [np.empty((0, len(FIGURES)))] * len(self.tiles)

    def around(self, window: Window) -> Units:
        """The units outside a window that could conflict with one inside it."""
        units = np.vstack([self.by_tile[at] for at in self._near(window)])
        cells = (units[:, [0, 0, 1, 1]] + [0, 1, 0, 1]).astype(np.int64)
        return units[self.tiling.near(window, cells) & ~inside(window, units)]

    def improve(self, window: Window, found: Units) -> None:
        """Puts these units in place of a window's, if they are worth more."""
        old = {at: inside(window, self.by_tile[at]) for at in self._near(window)}
        if found[:, -1].sum() > sum(self.by_tile[at][within, -1].sum() for at, within in old.items()):
            for at, within in old.items():
                self.by_tile[at] = np.vstack(
                    [self.by_tile[at][~within], found[inside(self.tiles[at], found)]]
                )

    def _near(self, window: Window) -> list[int]:
        return list(np.flatnonzero(self.tiling.near(window, self.tiles)))


@dataclass(frozen=True)
class _Task:
    """What a worker needs for a window, apart from its cells."""

    window: Window
    transform: list[float]
    standing: NDArray[np.float64]
    """The caller's fixed units."""
    around: NDArray[np.float64]
    """Those, and the units of the neighbours."""
    is_own_values: bool
    keywords: dict[str, Any]

    def solve(self, layers: tuple[Any, ...], fixed: NDArray[np.float64], seconds: float) -> Layout:
        values = _values(layers, self.is_own_values)
        return _place.solve(
            layers[0], self.transform, values=values, fixed=fixed, time_limit=seconds, **self.keywords
        )

    def units(self, layout: Layout) -> Units:
        top, _, left, _ = self.window
        units = np.column_stack([layout.units[name] for name in FIGURES])
        units[:, :2] += top, left
        return units


def _solve_tile(task: _Task, seconds: float, *layers: Any) -> tuple[Units, float]:
    """A tile's units beside its neighbours', and its bound without them.

    Any layout of the whole map is a layout of each tile alone, so those bounds add up to a true one.
    """
    seconds_left = seconds * (1 - BOUND_SHARE - 2 * SEAM_SHARE)
    layout = task.solve(layers, task.around, seconds_left)
    is_alone = len(task.around) == len(task.standing)
    alone = layout if is_alone else task.solve(layers, task.standing, seconds * BOUND_SHARE)
    return task.units(layout), alone.bound


def _solve_seam(task: _Task, seconds: float, *layers: Any) -> Units:
    return task.units(task.solve(layers, task.around, seconds * SEAM_SHARE))


def _values(layers: tuple[Any, ...], is_own: bool) -> Any:
    return layers[0] if is_own else layers[1] if len(layers) > 1 else None
