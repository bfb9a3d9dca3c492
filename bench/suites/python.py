"""What a call from Python costs beside the same call from Rust."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas
import polars

import bitplan
from bench.calls import Call, from_python, from_rust
from bench.harness import ROOT, agree, duration, heading, input_path, row

# The two languages take turns, and the best median of each stands: a machine's pace drifts.
TURNS = 5


def compare(arguments: list[object], calls: dict[str, Call]) -> None:
    turns = [[from_rust(*arguments, "--threads=1"), *map(from_python, calls.values())] for _ in range(TURNS)]
    (expected, rust), *others = map(min, zip(*turns, strict=True))
    for name, (value, seconds) in zip(calls, others, strict=True):
        agree(name, value, expected)
        more = f"{seconds / rust - 1:+.0%}" if rust > 0.01 else f"{(seconds - rust) * 1000:+.2f} ms"
        row(name, duration(rust), duration(seconds), more)


def million_rows() -> Path:
    """Four classes that follow from three of sixteen yes/no columns."""
    bits = np.random.default_rng(1).integers(0, 2, (1_000_000, 16))
    table = pandas.DataFrame(bits).add_prefix("q")
    table.insert(0, "class", np.array(["ash", "elm", "fir", "oak"])[bits[:, :3].sum(axis=1)])
    table.to_csv(path := input_path("million-rows.csv"), index=False)
    return path


def main(arguments: list[str]) -> None:
    heading("A call on one thread", "Input", "Rust", "Python", "Difference")
    for size, table in [("12 rows", ROOT / "examples/faces.csv"), ("a million rows", million_rows())]:
        kinds = {"path": table, "pandas": pandas.read_csv(table), "Polars": polars.read_csv(table)}
        compare(
            ["ask", table],
            {f"ask, {size}, {kind}": partial(bitplan.ask, kinds[kind], threads=1) for kind in kinds},
        )
    for size, side, share in [("100 cells", 10, 0.8), ("a million cells", 1000, 0.2)]:
        free = np.random.default_rng(1).random((side, side)) < share
        free.tofile(path := input_path(f"square-{side}.cells"))
        call = partial(bitplan.place, free, rule="cross:2", threads=1)
        compare(["place", path, "--rule=cross:2"], {f"place, {size}, array": call})
