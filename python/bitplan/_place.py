"""`place` and the layout that it returns."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

from bitplan import _data, _native
from bitplan._flags import flags, items
from bitplan._result import Progress, Result

if TYPE_CHECKING:
    import numpy as np
    import pandas
    from numpy.typing import NDArray


class Layout(Result[_native.Layout]):
    """Units on a map, no two in conflict. `len(layout)` is their number."""

    def __init__(self, native: _native.Layout, given: Sequence[tuple[str, Any]] = ()) -> None:
        super().__init__(native)
        # The units' rows of the caller's frame, which keep their types.
        self._given = {heading.strip(): _data.take(cells, self.units["index"]) for heading, cells in given}

    def __len__(self) -> int:
        return len(self._native)

    @cached_property
    def units(self) -> dict[str, NDArray[Any]]:
        """An array for each of `row` and `col` (for points, `index`), `x`, `y` and `value`, and for
        `lon` and `lat` where the map's system is known."""
        import numpy as np

        def typed(name: str, column: NDArray[np.float64]) -> NDArray[Any]:
            return (
                np.nan_to_num(column, nan=-1).astype(np.int64) if name in ("row", "col", "index") else column
            )

        return {name: typed(name, column) for name, column in self._native.figures()}

    def to_frame(self) -> pandas.DataFrame:
        """The units as a pandas frame, followed by the other columns of their points."""
        import pandas

        others = {heading: self._given.get(name, cells) for heading, name, cells in self._native.columns()}
        return pandas.DataFrame(self.units | others)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The units as GeoJSON points in WGS 84, or in the map's x and y if its system is not known."""
        if "lon" in self.units:
            return dict(json.loads(self.render("geojson")))
        features = []
        for unit in json.loads(self.render("json"))["units"]:
            point = {"type": "Point", "coordinates": [unit["x"], unit["y"]]}
            others = unit.pop("columns", {})
            features.append({"type": "Feature", "geometry": point, "properties": unit | others})
        return {"type": "FeatureCollection", "features": features}


def place(
    map: Any,
    *,
    rule: str | Sequence[str] | None = None,
    spacing: float | str | Sequence[float | str] | None = None,
    bearing: float | None = None,
    values: Any = None,
    units: int | None = None,
    spread: bool = False,
    subdivide: int | None = None,
    fixed: Any = None,
    by: str | None = None,
    check: Any = None,
    free: str | float | Sequence[float] | None = None,
    transform: Any = None,
    crs: Any = None,
    band: int | None = None,
    values_band: int | None = None,
    sheet: str | None = None,
    x: str | None = None,
    y: str | None = None,
    lon: str | None = None,
    lat: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Layout:
    """Places the most units, or the most valuable ones, on a map so that no two conflict.

    The keywords are the flags of `bitplan place`, and None stands for a flag's default.

    Args:
        map: A path; a 2-D array of booleans or numbers, blocked where it is masked or NaN; or points,
            as a pandas or Polars frame or a dict of columns.
        rule: Cells that conflict, such as `"cross:2"`, `"king"` or `"knight"`.
        spacing: The least distance in the map's units, or an ellipse: `(900, 450)` or `"900x450"`.
        bearing: The compass bearing of an ellipse's first length.
        values: What each site is worth: a path, an array, or the name of a column of the points.
        units: The most units to place.
        spread: Place exactly `units`, with the closest two as far apart as can be.
        subdivide: Let units stand on the centres of K x K parts of each cell.
        fixed: Units that stand already: a path, a frame, a layout, or an array of x and y pairs.
        by: Let points conflict only if they agree in this column.
        check: Audit these units, given as for `fixed`, instead of solving.
        free: The free values of a raster, such as `[12, 18]`, `"18-21"` or `">=50"`.
        transform: An array's affine transform, as rasterio gives it.
        crs: The system of a map that names none: `"EPSG:3035"`, or a rasterio or pyproj CRS.
        band, values_band, sheet: Which part of a file to read.
        x, y, lon, lat: The columns of the points, if their headings are not usual ones.
        time_limit: Seconds, 30 by default; 0 for no limit.
        memory_limit: Bytes, or a size such as `"2G"`.
        threads: All cores by default.
        seed: Of the solver's random choices.
        progress: Is called with the value, the bound and the gap as they improve.

    Raises:
        ValueError, OSError: The input or an option is at fault.
        InfeasibleError: No layout can meet the options.
        TimeoutError: The budget ended before any layout was found.
    """
    return solve(**locals())


def solve(
    map: Any,
    transform: Any = None,
    progress: Progress | None = None,
    whole: _native.Bounds | None = None,
    **keywords: Any,
) -> Layout:
    """`place`, for a map that may be a tile of a `whole`."""
    columns = _data.columns_of(map)
    source: _native.Given
    if not _data.is_path(map) and columns is None:
        source = _data.raster(map, transform)
    elif transform is None:
        source = map if columns is None else _data.frame(columns)
    else:
        raise ValueError("transform is for arrays: files and points have their own coordinates")
    return Layout(_native.place(source, *arguments(map, **keywords), whole, progress), columns or ())


def arguments(map: Any, **keywords: Any) -> tuple[list[str], _native.Extras]:
    """The keywords as flags, and apart from them the sources that are in memory."""

    def in_memory(keyword: str) -> Any:
        return None if _data.is_path(keywords.get(keyword)) else keywords.pop(keyword, None)

    values, fixed, check = in_memory("values"), in_memory("fixed"), in_memory("check")
    worth = None if values is None or values is map else _data.raster(values)
    lengths = items(keywords.get("spacing"))
    if len(lengths) == 2 and all(isinstance(length, Real) for length in lengths):
        keywords["spacing"] = "{}x{}".format(*lengths)
    if keywords.get("free") is not None:
        keywords["free"] = ",".join(str(value) for value in items(keywords["free"]))
    crs: Any = keywords.get("crs")
    if hasattr(crs, "to_epsg"):
        keywords["crs"] = crs.to_epsg() or crs.to_proj4()
    return flags(keywords), (worth, _standing(fixed), _standing(check), values is map)


def _standing(units: Any) -> _native.Given | None:
    if units is None:
        return None
    import numpy as np

    if isinstance(units, Layout):
        units = units.units
    if (columns := _data.columns_of(units)) is not None:
        return _data.frame(columns) if len(columns[0][1]) else np.empty((0, 2))
    pairs = _data.plain(units, np.float64)
    if pairs.size and pairs.shape[1:] != (2,):
        raise ValueError(f"an array of units must have an x and a y in each row, not the shape {pairs.shape}")
    return pairs.reshape(-1, 2)
