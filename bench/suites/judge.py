"""The two contest problems, against the textbook dynamic programs.

Arguments: more contest files to time, each with `questions` or `artillery` at the start of its name.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from bench.harness import BITPLAN, TEXTBOOK, agree, duration, heading, input_path, ratio, row, run

FEATURES = 11


def questions(random: Random, objects: int, ones: float) -> str:
    """A dataset of distinct objects, whose features are 1 with the given chance."""
    found: dict[str, None] = {}
    while len(found) < objects:
        found["".join(random.choices("10", (ones, 1 - ones), k=FEATURES))] = None
    return "\n".join([f"{FEATURES} {objects}", *found])


def artillery(random: Random, rows: int, cols: int, mountains: float) -> str:
    lines = ("".join(random.choices("HP", (mountains, 1 - mountains), k=cols)) for _ in range(rows))
    return "\n".join([f"{rows} {cols}", *lines])


def generate() -> Iterator[Path]:
    random = Random(1)
    files = {
        "questions-uniform": [questions(random, 128, 0.5) for _ in range(100)],
        "questions-sparse": [
            questions(random, random.randint(32, 128), random.uniform(0.1, 0.3)) for _ in range(100)
        ],
        "artillery-200-maps": [artillery(random, 100, 10, random.uniform(0, 0.4)) for _ in range(200)],
        "artillery-one-map": [artillery(random, 100, 10, 0.1)],
        "artillery-1000x12": [artillery(random, 1000, 12, 0.2)],
    }
    for name, datasets in files.items():
        path = input_path(f"{name}.in")
        path.write_text("\n".join([*datasets, "0 0\n"]))
        yield path


def main(arguments: list[str]) -> None:
    heading("Contest files, one thread", "Input", "Textbook", "bitplan", "Ratio", "bitplan's memory")
    for path in [*generate(), *map(Path, arguments)]:
        problem = path.name.split("-")[0]
        theirs = run(TEXTBOOK / problem, stdin=path)
        ours = run(BITPLAN, "judge", problem, "--threads", 1, stdin=path)
        agree(path.name, ours.stdout, theirs.stdout)
        times = duration(theirs.seconds), duration(ours.seconds), ratio(theirs.seconds / ours.seconds)
        row(path.stem, *times, f"{ours.megabytes:.1f} MB")
