"""Seeded rasters and lists of points, as the files that users bring."""

import json
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import ArrayLike, NDArray
from rasterio.transform import from_origin

from bench.harness import input_path

CELL = 100
CORNER = (4_000_000, 3_500_000)


def blobs(side: int) -> NDArray[np.bool_]:
    """A square of which a tenth is free, in blobs some tens of cells across."""
    random, field = np.random.default_rng(1), np.zeros((side, side), np.float32)
    for width, weight in [(100, 1.0), (25, 0.4)]:
        knots = weight * random.standard_normal((side // width + 2, side // width + 2), np.float32)
        before, share = np.arange(side) // width, (np.arange(side) % width / width).astype(np.float32)
        rows = knots[:, before] * (1 - share) + knots[:, before + 1] * share
        for at in range(side):
            field[at] += rows[before[at]] * (1 - share[at]) + rows[before[at] + 1] * share[at]
    return np.asarray(field > np.quantile(field[::7, ::7], 0.9))


def raster(side: int, name: str, kind: str = "uint8", worth: ArrayLike = 1, **profile: object) -> Path:
    path = input_path(f"blobs-{side}-{name}")
    if not path.exists():
        place = {"crs": "EPSG:3035", "transform": from_origin(*CORNER, CELL, CELL)}
        with rasterio.open(
            path, "w", width=side, height=side, count=1, dtype=kind, **(place | profile)
        ) as file:
            file.write(np.where(blobs(side), worth, False).astype(kind), 1)
    return path


def mask(side: int) -> Path:
    return raster(side, "bytes.tif", compress="deflate")


def fine(side: int) -> Path:
    """The same blobs in cells of 10 m, so that even the largest is small enough for one projection."""
    return raster(side, "fine.tif", compress="deflate", transform=from_origin(*CORNER, 10, 10))


def degrees(side: int) -> Path:
    """The same blobs in longitude and latitude."""
    place = {"crs": "EPSG:4326", "transform": from_origin(5, 55, 0.0015, 0.0009)}
    return raster(side, "degrees.tif", compress="deflate", **place)


def yields(side: int) -> Path:
    """The same blobs with a value on each free cell."""
    worth = 100 * np.random.default_rng(1).random((side, side))
    return raster(side, "yields.tif", "float32", worth, compress="deflate")


def text_grid(side: int) -> Path:
    path = input_path(f"blobs-{side}.txt")
    if not path.exists():
        cells = np.where(blobs(side), np.uint8(ord(".")), np.uint8(ord("#")))
        path.write_bytes(b"\n".join(line.tobytes() for line in cells))
    return path


def points(count: int, extension: str = "csv") -> Path:
    """Records across Europe, in clusters of about 1,000 that are 1 to 10 km wide. In CSV each has a `kind`."""
    path = input_path(f"clusters-{count}.{extension}")
    if path.exists():
        return path
    random, clusters = np.random.default_rng(1), max(count // 1000, 1)
    centres = random.uniform((-5, 42), (25, 58), (clusters, 2))
    widths = random.uniform(0.01, 0.06, (clusters, 1)) * (1.5, 1)
    chosen = random.integers(clusters, size=count)
    records = enumerate(
        (centres[chosen] + widths[chosen] * random.standard_normal((count, 2))).round(6).tolist()
    )
    if extension == "csv":
        lines = (f"{at},{lon},{lat},{at % 97 + 1}\n" for at, (lon, lat) in records)
        path.write_text("id,lon,lat,kind\n" + "".join(lines))
    else:
        features = [
            {"type": "Feature", "geometry": {"type": "Point", "coordinates": place}, "properties": {"id": at}}
            for at, place in records
        ]
        path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path
