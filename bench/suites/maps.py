"""Large maps: reading, writing, and solving them with the default threads.

Arguments: which of `files`, `points` and `raster` to run (default: all), or the path of another map
followed by its flags.
"""

from pathlib import Path

import numpy as np

from bench.harness import BITPLAN, duration, heading, input_path, row, run
from bench.lands import CELL, blobs, mask, points, raster, text_grid

# The points' spacing in metres, which leaves about a tenth of them.
THINNING = 1500


def reading() -> None:
    """An audit of no units reads the map and solves nothing."""
    nothing = input_path("nothing.json")
    nothing.write_text('{"format": 1, "units": []}')
    heading("Reading maps", "Map", "File", "Time", "Memory")
    maps = {
        "GeoTIFF, 10,000 x 10,000 bytes, deflate": mask(10_000),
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
        mask(10_000),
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
        path = mask(10_000)
        solve("10,000 x 10,000 raster, 10 cells", path, "--spacing", 10 * CELL, "--time-limit", 110)
    if Path(chosen[0]).is_file():
        solve(Path(chosen[0]).name, *chosen)
