"""Large maps: reading, writing, and solving them with the default threads.

Arguments: which of `files`, `points` and `raster` to run (default: all), or the path of another map
followed by its flags.
"""

import json
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray
from rasterio.transform import from_origin

from bench.harness import BITPLAN, duration, heading, input_path, row, run

CELL = 100
CORNER = (4_000_000, 3_500_000)

# The points' spacing in metres, which leaves about a tenth of them.
THINNING = 1500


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


def raster(side: int, name: str, kind: str = "uint8", **profile: object) -> Path:
    path = input_path(f"blobs-{side}-{name}")
    if not path.exists():
        place = {"crs": "EPSG:3035", "transform": from_origin(*CORNER, CELL, CELL)}
        with rasterio.open(
            path, "w", width=side, height=side, count=1, dtype=kind, **place, **profile
        ) as file:
            file.write(blobs(side).astype(kind), 1)
    return path


def text_grid(side: int) -> Path:
    path = input_path(f"blobs-{side}.txt")
    if not path.exists():
        cells = np.where(blobs(side), np.uint8(ord(".")), np.uint8(ord("#")))
        path.write_bytes(b"\n".join(line.tobytes() for line in cells))
    return path


def points(count: int, kind: str = "csv") -> Path:
    """Records across Europe, in clusters of about 1,000 that are 1 to 10 km wide."""
    path = input_path(f"clusters-{count}.{kind}")
    if path.exists():
        return path
    random, clusters = np.random.default_rng(1), count // 1000
    centres = random.uniform((-5, 42), (25, 58), (clusters, 2))
    widths = random.uniform(0.01, 0.06, (clusters, 1)) * (1.5, 1)
    chosen = random.integers(clusters, size=count)
    records = enumerate(
        (centres[chosen] + widths[chosen] * random.standard_normal((count, 2))).round(6).tolist()
    )
    if kind == "csv":
        path.write_text("id,lon,lat\n" + "".join(f"{at},{lon},{lat}\n" for at, (lon, lat) in records))
    else:
        features = [
            {"type": "Feature", "geometry": {"type": "Point", "coordinates": place}, "properties": {"id": at}}
            for at, place in records
        ]
        path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def reading() -> None:
    """An audit of no units reads the map and solves nothing."""
    nothing = input_path("nothing.json")
    nothing.write_text('{"format": 1, "units": []}')
    heading("Reading maps", "Map", "File", "Time", "Memory")
    maps = {
        "GeoTIFF, 10,000 x 10,000 bytes, deflate": raster(10_000, "bytes.tif", compress="deflate"),
        "GeoTIFF, 10,000 x 10,000 floats, LZW tiles": raster(
            10_000, "floats.tif", "float32", compress="lzw", tiled=True
        ),
        "PNG, 10,000 x 10,000": raster(10_000, "grey.png"),
        "Text grid, 10,000 x 10,000": text_grid(10_000),
        "ESRI ASCII, 3,000 x 3,000": raster(3000, "esri.asc"),
        "CSV, 100,000 points": points(100_000),
        "CSV, 1,000,000 points": points(1_000_000),
        "GeoJSON, 100,000 points": points(100_000, "geojson"),
        "GeoJSON, 1,000,000 points": points(1_000_000, "geojson"),
    }
    for name, path in maps.items():
        done = run(BITPLAN, "place", path, "--spacing", 1000, "--check", nothing)
        row(name, f"{path.stat().st_size / 1e6:.1f} MB", duration(done.seconds), f"{done.megabytes:.0f} MB")


def writing() -> None:
    """An audit writes its units as a solved layout does. The first row is the audit alone."""
    heading("Auditing and writing 100,000 units on the 10,000 x 10,000 raster", "Output", "File", "Time")
    layout = input_path("every-tenth-cell.csv")
    if not layout.exists():
        np.savetxt(
            layout, 10 * np.argwhere(blobs(10_000)[::10, ::10]), "%d", ",", header="row,col", comments=""
        )
    audit = [
        BITPLAN,
        "place",
        raster(10_000, "bytes.tif", compress="deflate"),
        "--spacing",
        10 * CELL,
        "--check",
        layout,
    ]
    row("none", "", duration(run(*audit).seconds))
    for kind in ("csv", "geojson", "json", "svg", "png"):
        output = input_path(f"written.{kind}")
        seconds = run(*audit, "-o", output).seconds
        row(f".{kind}", f"{output.stat().st_size / 1e6:.1f} MB", duration(seconds))


def solve(name: str, *arguments: object) -> None:
    done = run(BITPLAN, "place", *arguments, "--format", "json")
    value, bound = done.json()["value"], done.json()["bound"]
    figures = f"{value:,}", f"{bound:,}", f"{1 - value / (bound or 1):.1%}"
    row(name, duration(done.seconds), f"{done.megabytes:,.0f} MB", *figures)


def main(arguments: list[str]) -> None:
    chosen = arguments or ["files", "points", "raster"]
    if "files" in chosen:
        reading()
        writing()
    if chosen != ["files"]:
        heading("Solving large maps", "Map", "Time", "Memory", "Value", "Bound", "Gap")
    if "points" in chosen:
        solve(f"1,000,000 clustered points, {THINNING} m", points(1_000_000), "--spacing", THINNING)
    if "raster" in chosen:
        path = raster(10_000, "bytes.tif", compress="deflate")
        solve("10,000 x 10,000 raster, 10 cells", path, "--spacing", 10 * CELL, "--time-limit", 110)
    if Path(chosen[0]).is_file():
        solve(Path(chosen[0]).name, *chosen)
