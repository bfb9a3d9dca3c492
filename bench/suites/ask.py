"""Time to a proof of the best plan, against STreeD and the textbook branch and bound.

Arguments: any of `classes`, `identify`, `threads` and `large` (default: all), and more class tables to
time, as CSV files of 0s and 1s with a column named `class`.
"""

import csv
import itertools
import math
import statistics
import time
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.harness import BITPLAN, TEXTBOOK, Run, agree, duration, heading, input_path, ratio, row, run

Numbers = NDArray[np.int64]

# Rows, questions, classes, and the depth of the hidden plan that assigns them (None: at random).
CLASS_TABLES = [
    (120, 30, 2, None),
    (2000, 60, 2, 5),
    (100, 40, 3, None),
    (500, 40, 4, 6),
    (80, 30, 6, None),
    (5000, 50, 10, 5),
]

# Objects, questions, and the share of yeses. Each takes the textbook method over 0.1 s.
IDENTIFICATION_TABLES = {
    "worst": [(64, 32, 0.15), (100, 32, 0.15), (128, 40, 0.18), (200, 40, 0.2), (500, 32, 0.25)],
    "average": [(100, 32, 0.1), (128, 32, 0.12), (200, 40, 0.14), (500, 32, 0.22), (1000, 30, 0.3)],
}


def write(name: str, classes: Iterable[object], answers: Numbers) -> Path:
    path = input_path(f"{name}.csv")
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["class", *(f"q{question}" for question in range(answers.shape[1]))])
        writer.writerows([f"c{name}", *cells] for name, cells in zip(classes, answers.tolist(), strict=True))
    return path


def distinct_rows(random: np.random.Generator, rows: int, questions: int, yeses: float) -> Numbers:
    found: dict[bytes, Numbers] = {}
    while len(found) < rows:
        answers = (random.random(questions) < yeses).astype(np.int64)
        found[answers.tobytes()] = answers
    return np.array(list(found.values()))


def class_table(rows: int, questions: int, classes: int, depth: int | None) -> Path:
    random = np.random.default_rng(1)
    answers = distinct_rows(random, rows, questions, 0.4)
    ends = np.arange(rows)
    if depth:
        ends = np.zeros(rows, dtype=np.int64)
        for level in range(depth):
            asked = random.integers(questions, size=2**level)
            ends = 2 * ends + answers[np.arange(rows), asked[ends]]
    name = f"{rows}x{questions}-{classes}-{'planted' if depth else 'random'}-classes"
    return write(name, random.integers(classes, size=ends.max() + 1)[ends], answers)


def identification_table(objects: int, questions: int, yeses: float) -> Path:
    answers = distinct_rows(np.random.default_rng(1), objects, questions, yeses)
    return write(f"{objects}x{questions}-{round(100 * yeses)}-percent", range(objects), answers)


def sorting_table(items: int) -> Path:
    """The orders of some items, and for each pair of them whether the first is the lesser."""
    pairs = list(itertools.combinations(range(items), 2))
    answers = np.array(
        [[int(order[a] < order[b]) for a, b in pairs] for order in itertools.permutations(range(items))]
    )
    return write(f"sorting-{items}", range(len(answers)), answers)


def ask(path: Path, *options: object, threads: int = 1) -> Run:
    return run(BITPLAN, "ask", path, "--name", "class", "--format", "json", "--threads", threads, *options)


def agree_on_optimum(path: Path, ours: Run, theirs: float) -> None:
    result = ours.json()
    agree(path.name, (result["status"], round(result["value"], 6)), ("optimal", round(theirs, 6)))


def streed(path: Path) -> tuple[int, float]:
    """The least depth with no error, and the time of the fits alone: reading is left out."""
    from pystreed import STreeDClassifier

    with path.open() as file:
        records = list(csv.DictReader(file))
    classes = np.unique([record.pop("class") for record in records], return_inverse=True)[1]
    answers = np.array([list(record.values()) for record in records]).astype(np.int32)
    depth, seconds = math.ceil(math.log2(classes.max() + 1)), 0.0
    while True:
        model = STreeDClassifier(max_depth=depth, upper_bound=0)
        start = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            model.fit(answers, classes)
        seconds += time.perf_counter() - start
        if model.is_fitted() and (model.predict(answers) == classes).all():
            return depth, seconds
        depth += 1


def classes(extra: list[Path]) -> None:
    heading("Class tables, one thread", "Table", "Depth", "STreeD", "bitplan", "Ratio")
    ratios = []
    for path in [*itertools.starmap(class_table, CLASS_TABLES), *extra]:
        (depth, seconds), ours = streed(path), ask(path)
        agree_on_optimum(path, ours, depth)
        ratios.append(seconds / ours.seconds)
        row(path.stem, depth, duration(seconds), duration(ours.seconds), ratio(ratios[-1]))
    row("geometric mean", "", "", "", ratio(statistics.geometric_mean(ratios)))


def identify() -> None:
    for objective, sizes in IDENTIFICATION_TABLES.items():
        title = f"Identification tables, {objective}, one thread"
        heading(title, "Table", "Optimum", "Textbook", "bitplan", "Ratio", "Memory of each")
        paths = list(itertools.starmap(identification_table, sizes))
        ratios = []
        for path in [*paths, sorting_table(7)] if objective == "average" else paths:
            theirs, ours = run(TEXTBOOK / "identify", objective, path), ask(path, "--objective", objective)
            agree_on_optimum(path, ours, float(theirs.stdout))
            ratios.append(theirs.seconds / ours.seconds)
            times = duration(theirs.seconds), duration(ours.seconds), ratio(ratios[-1])
            memory = f"{theirs.megabytes:.0f} MB, {ours.megabytes:.0f} MB"
            row(path.stem, f"{float(theirs.stdout):.5g}", *times, memory)
        row("geometric mean", "", "", "", ratio(statistics.geometric_mean(ratios)), "")


def threads() -> None:
    heading("One hard table", "Table", "Objective", "One thread", "Two threads", "Ratio")
    for path, objective in [
        (class_table(300, 40, 2, None), "worst"),
        (identification_table(200, 60, 0.15), "worst"),
        (identification_table(256, 32, 0.15), "average"),
    ]:
        one, two = (ask(path, "--objective", objective, threads=count) for count in (1, 2))
        agree_on_optimum(path, two, one.json()["value"])
        row(
            path.stem,
            objective,
            duration(one.seconds),
            duration(two.seconds),
            f"{one.seconds / two.seconds:.2f}",
        )


def large() -> None:
    heading(
        "A large table, two threads, `--time-limit 10`",
        "Table",
        "Objective",
        "Value",
        "Bound",
        "Time",
        "Memory",
    )
    path = class_table(100_000, 200, 20, None)
    for objective in ("worst", "average"):
        ours = ask(path, "--objective", objective, "--time-limit", 10, threads=2)
        figures = (f"{ours.json()[key]:.4g}" for key in ("value", "bound"))
        row(path.stem, objective, *figures, duration(ours.seconds), f"{ours.megabytes:.0f} MB")


def main(arguments: list[str]) -> None:
    extra = [Path(word) for word in arguments if word.endswith(".csv")]
    parts = {"classes": lambda: classes(extra), "identify": identify, "threads": threads, "large": large}
    for name in [word for word in arguments if word in parts] or parts:
        parts[name]()
