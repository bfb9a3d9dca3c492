"""Seeded tables of the kinds that users bring."""

from pathlib import Path

import numpy as np
import polars
from numpy.typing import ArrayLike

from bench.harness import input_path

COLOURS = np.array(["red", "green", "blue", "grey", "pink", "teal"])


def saved(path: Path, names: ArrayLike, columns: list[ArrayLike], **others: ArrayLike) -> Path:
    cells = {"name": names, **others, **{f"q{at}": column for at, column in enumerate(columns)}}
    polars.DataFrame({heading: np.asarray(column) for heading, column in cells.items()}).write_csv(path)
    return path


def flora(species: int, questions: int = 60) -> Path:
    """Colours and ranges, of which a sixth are unknown, variable or not applicable, and a column of `records`."""
    random = np.random.default_rng([2, species])

    def column(at: int) -> ArrayLike:
        low, luck = random.integers(1, 60, species), random.random(species)
        first, second = COLOURS[random.integers(random.integers(2, 7), size=(2, species))]
        if at % 5 == 4:
            cells = low.astype(str) + np.array("-") + (low + random.integers(1, 15, species)).astype(str)
        else:
            cells = np.where(luck < 0.08, first + np.array("|") + second, first)
        return np.select([luck > 0.93, (luck > 0.85) & (at % 3 == 0)], ["?", "n/a"], cells)

    names = [f"Species {at}" for at in range(species)]
    columns = [column(at) for at in range(questions)]
    return saved(input_path(f"flora-{species}.csv"), names, columns, records=random.integers(1, 50, species))


def prices(questions: int = 60) -> Path:
    costs = np.random.default_rng(2).choice([0.5, 1, 2.5, 4, 10], questions)
    path = input_path("prices.csv")
    path.write_text("question,cost\n" + "".join(f"q{at},{cost}\n" for at, cost in enumerate(costs)))
    return path


def samples(rows: int) -> Path:
    """Four classes that follow, with noise, from four of ten measurements."""
    random = np.random.default_rng([2, rows])
    x = random.standard_normal((10, rows)).round(3)
    classes = (x[0] + x[1] * x[2] + 0.3 * random.standard_normal(rows) > 0) + 2 * (x[3] > 0.5)
    return saved(input_path(f"samples-{rows}.csv"), COLOURS[classes], list(x))


def bits(objects: int, questions: int, yeses: float = 0.5) -> Path:
    answers = np.random.default_rng([2, objects]).random((questions, objects)) < yeses
    names = [f"Object {at}" for at in range(objects)]
    return saved(input_path(f"bits-{objects}x{questions}.csv"), names, list(answers.astype(np.int8)))
