"""Frames and arrays in the shapes that the native module takes. It alone knows what cells mean.

NumPy is imported where it is used, so that the command starts without it.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeGuard

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from bitplan._native import Array, Column, Frame

Path = str | os.PathLike[str]

# A column of up to this many texts is coded sooner by Python than Polars can plan its queries.
SHORT = 2000


def is_path(value: object) -> TypeGuard[Path]:
    return isinstance(value, str | os.PathLike)


def columns_of(data: Any) -> list[tuple[str, Any]] | None:
    """The headings and columns of a frame, a dict of columns or a record array. None for anything else."""
    if _is("pandas", "DataFrame", data):
        # A frame's index is data unless it only numbers the rows.
        is_data = any(data.index.names) or data.index.dtype.kind not in "iu"
        levels = range(data.index.nlevels if is_data else 0)
        index = [(data.index.names[at] or "name", data.index.get_level_values(at)) for at in levels]
        return [(str(heading), column) for heading, column in [*index, *data.items()]]
    if _is("polars", "DataFrame", data):
        return [(column.name, column) for column in data.get_columns()]
    if isinstance(data, Mapping):
        if len({len(column) for column in data.values()}) > 1:
            raise ValueError("the columns differ in length")
        return [(str(heading), column) for heading, column in data.items()]
    headings = getattr(getattr(data, "dtype", None), "names", None)
    return [(heading, data[heading]) for heading in headings] if headings else None


def frame(columns: list[tuple[str, Any]]) -> Frame:
    return [heading for heading, _ in columns], [_column(cells) for _, cells in columns]


def plain(data: Any, dtype: Any = None) -> NDArray[Any]:
    """An array that Rust can read in place: in C order, and aligned, which one off a network may not be."""
    import numpy as np

    return np.asarray(np.require(data, dtype, ["C", "A"]))


def take(cells: Any, rows: NDArray[Any]) -> Any:
    """Some rows of a column, in the column's own type."""
    import numpy as np

    if hasattr(cells, "factorize"):
        return cells.array.take(rows, allow_fill=True)
    return np.asanyarray(cells, object if isinstance(cells, list | tuple) else None)[rows]


def raster(data: Any, transform: Any = None) -> Array:
    """An array in which what is masked is NaN, and the first six numbers of its transform."""
    import numpy as np

    samples = _unmasked(data)
    if samples.ndim == 3 and len(samples) == 1:
        samples = samples[0]
    if samples.dtype == np.float16:
        samples = samples.astype(np.float32)
    samples = plain(np.atleast_2d(samples), samples.dtype.newbyteorder("="))
    if transform is None:
        return samples, None
    if not hasattr(transform, "a") and (len(transform) not in (6, 9) or transform[1] or transform[3]):
        raise ValueError("transform must be (width, 0, west, 0, -height, north), as rasterio orders it")
    return samples, [float(number) for number in tuple(transform)[:6]]


def _is(module: str, kind: str, value: object) -> bool:
    """Whether a value is of a class of a package, without importing it."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], kind))


def _unmasked(data: Any) -> NDArray[Any]:
    import numpy as np

    if not _is("numpy.ma", "MaskedArray", data):
        return np.asarray(data)
    kind = data.dtype.kind
    return np.asarray(
        data.astype({"f": data.dtype, "b": "f4", "i": "f8", "u": "f8"}.get(kind, "O")).filled(np.nan)
    )


def _column(cells: Any) -> Column:
    """Numbers as they are. Anything else as its different texts, and an index into them for each row."""
    import numpy as np

    if hasattr(cells, "factorize") and not (isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf"):
        return _coded(*cells.factorize())
    if _is("polars", "Series", cells) and not cells.dtype.is_numeric():
        if len(cells) <= SHORT:
            return _column(cells.to_list())
        texts = cells.cast(str)
        different = texts.drop_nulls().unique()
        codes = texts.cast(sys.modules["polars"].Enum(different)).to_physical().cast(int).fill_null(-1)
        return _coded(codes.to_numpy(), different)
    values = np.array(cells, dtype=object) if isinstance(cells, list | tuple) else _unmasked(cells)
    if values.dtype.kind == "b":
        return _coded(values, ["no", "yes"])
    if values.dtype.kind in "iuf" and values.dtype != np.uint64:
        kept = values.dtype in (np.float32, np.float64)
        return plain(values, None if kept else "f8" if values.dtype.kind == "f" else "i8")
    seen: dict[object, int] = {}
    return _coded([seen.setdefault(cell, len(seen)) for cell in values.tolist()], seen)


def _coded(codes: Any, different: Any) -> Column:
    return plain(codes, "i8"), [text(cell) for cell in different]


def text(cell: Any) -> str | None:
    """A cell as a file would hold it, or None if it is missing."""
    if isinstance(cell, str):
        return cell
    # NaN and NaT differ from themselves, and pandas' NA will not say.
    if cell is None or str(cell != cell) != "False":  # noqa: PLR0124
        return None
    if isinstance(cell, bytes):
        return cell.decode()
    if str(cell) in ("True", "False"):
        return "yes" if cell else "no"
    return str(cell).removesuffix(".0")
