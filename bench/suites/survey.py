"""Every feature at three sizes, through the command, Rust and Python, on one thread.

Arguments: words, of which the name of a feature must hold one (default: all features).
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import bitplan
from bench import lands, sheets
from bench.calls import from_python, from_rust
from bench.harness import BITPLAN, agree, duration, heading, input_path, row, run
from bitplan._flags import flags

TIME_LIMIT = 3

# Rows of a table, cells along the side of a raster, and points: small, usual, and ten times the usual.
ROWS, SIDES, POINTS = (30, 300, 3000), (100, 316, 1000), (1000, 10_000, 100_000)

Keywords = dict[str, Any]

# For a size, the job, its input and its keywords. `output` is one more: the file to save.
Feature = Callable[[int], tuple[str, Path, Keywords]]


def asking(table: Callable[[int], Path] = sheets.flora, **keywords: Any) -> Feature:
    return lambda size: ("ask", table(ROWS[size]), keywords)


def keying(**keywords: Any) -> Feature:
    return asking(weight="records", **keywords)


def on_raster(raster: Callable[[int], Path] = lands.mask, **keywords: Any) -> Feature:
    def feature(size: int) -> tuple[str, Path, Keywords]:
        path = raster(SIDES[size])
        return "place", path, keywords | ({"values": path} if raster is lands.yields else {})

    return feature


def on_points(extension: str = "csv", **keywords: Any) -> Feature:
    return lambda size: ("place", lands.points(POINTS[size], extension), keywords)


def with_saved(keyword: str, solved: Feature, **changes: Any) -> Feature:
    """The same job, given its own result."""

    def feature(size: int) -> tuple[str, Path, Keywords]:
        job, path, keywords = solved(size)
        call(job, path, keywords | {"output": input_path("saved.json"), "time_limit": TIME_LIMIT})
        return job, path, keywords | changes | {keyword: input_path("saved.json")}

    return feature


def features() -> dict[str, Feature]:
    thinning = on_points(spacing=5000, by="kind")
    return {
        "ask": keying(),
        "ask `--binary`": keying(binary=True),
        "ask `--objective average`": keying(objective="average"),
        "ask `--costs`": keying(costs=sheets.prices()),
        "ask `--inapplicable skip`": keying(inapplicable="skip"),
        "ask `--max-questions 7 --first`": keying(max_questions=7, first="q7"),
        "ask `--tolerance`": keying(tolerance=20),
        "ask `--check`": with_saved("check", keying()),
        "ask, yes/no": asking(lambda rows: sheets.bits(rows, 40, 0.3)),
        "ask, classes of measurements": asking(sheets.samples),
        **{
            f"ask `-o .{kind}`": keying(output=input_path(f"written.{kind}"))
            for kind in ("txt", "md", "html", "svg", "dot", "json")
        },
        "place `--rule cross:2`": on_raster(rule="cross:2"),
        "place `--rule knight`": on_raster(rule="knight"),
        "place `--rule king:4`": on_raster(rule="king:4"),
        "place `--spacing`, 5 cells": on_raster(spacing=500),
        "place `--spacing`, 50 cells": on_raster(spacing=5000),
        "place `--subdivide 4`": on_raster(spacing=1000, subdivide=4),
        "place, an ellipse in degrees": on_raster(lands.degrees, spacing="1600x800", bearing=240),
        "place `--values`": on_raster(lands.yields, spacing=1000),
        "place `--values --units 10`": on_raster(lands.yields, spacing=1000, units=10),
        "place `--spread`, 12 units": on_raster(units=12, spread=True),
        "place, points": on_points(spacing=1000),
        "place, GeoJSON": on_points("geojson", spacing=100),
        "place `--by`": thinning,
        "place `--fixed`": with_saved("fixed", thinning, spacing=2000),
        "place `--check`": with_saved("check", thinning),
        **{
            f"place `-o .{kind}`": on_points(spacing=5000, by="kind", output=input_path(f"written.{kind}"))
            for kind in ("csv", "geojson", "json", "txt", "svg", "png")
        },
    }


def call(job: str, path: Path, keywords: Keywords) -> bitplan.Plan | bitplan.Layout:
    solve = bitplan.ask if job == "ask" else bitplan.place
    result = solve(path, **{name: value for name, value in keywords.items() if name != "output"})
    if "output" in keywords:
        result.save(keywords["output"])
    return result


def timed(job: str, path: Path, keywords: Keywords) -> str:
    """The three times, or else the gap that is left at the limit."""
    keywords = keywords | {"threads": 1, "time_limit": TIME_LIMIT}
    command = run(BITPLAN, job, path, *flags(keywords), "--format=json")
    result = command.json()
    if result["status"] == "feasible" and "check" not in keywords:
        return f"gap {abs(result['value'] - result['bound']) / max(result['value'], result['bound']):.1%}"
    calls = [from_rust(job, path, *flags(keywords)), from_python(lambda: call(job, path, keywords))]
    if command.seconds < TIME_LIMIT / 2:
        agree(path.name, [value for value, _ in calls], [result["value"]] * 2)
    return ", ".join(map(duration, [command.seconds, *(seconds for _, seconds in calls)]))


def main(arguments: list[str]) -> None:
    heading("The command, Rust and Python", "Feature", "Small", "Usual", "Ten times")
    for name, feature in features().items():
        if not arguments or any(word in name for word in arguments):
            row(name, *(timed(*feature(size)) for size in range(3)))
