"""Not a timing: bitplan against CP-SAT on seeded mid-sized maps, with random threads and early stops.

Arguments: the number of maps that CP-SAT is to prove (default 300).
"""

import json
import subprocess
from itertools import count
from random import Random
from typing import Any

from bench.grids import Map
from bench.harness import BITPLAN, heading, row
from bench.layout_peers import cp_sat

RULES = [
    "cross:1",
    "cross:2",
    "cross:3",
    "king",
    "king:2",
    "knight",
    "offsets:0,1;1,0;1,1",
    "2",
    "2.5",
    "3",
    "4",
    "5x2",
]

# A map that CP-SAT cannot prove in this many seconds is passed over.
PEER_SECONDS = 0.5


def solve(grid: Map, *options: object) -> Any:
    words = [BITPLAN, "place", *grid.arguments(), "--format=json", *options]
    return json.loads(subprocess.check_output([str(word) for word in words]))


def main(arguments: list[str]) -> None:
    wanted, maps, runs, stopped = int(arguments[0]) if arguments else 300, 0, 0, 0
    for seed in count():
        random = Random(seed)
        side, free = random.randint(14, 30), round(random.uniform(0.3, 0.85), 2)
        grid = Map(random.choice(RULES), side, free, random.random() < 0.3, random.random() < 0.5, seed)
        optimum, _ = cp_sat(grid, PEER_SECONDS)
        if optimum is None:
            continue
        for seconds in (10, 10 ** random.uniform(-3.5, -1.5)):
            options = "--time-limit", seconds, "--threads", random.choice([1, 2, 3]), "--seed", seed
            result = solve(grid, *options)
            if not result["value"] <= optimum <= result["bound"]:
                figures = f"{result['value']} with the bound {result['bound']}"
                raise SystemExit(f"{grid!r} {options}: bitplan says {figures}, and CP-SAT {optimum}")
            runs, stopped = runs + 1, stopped + (result["status"] != "optimal")
        maps += 1
        if maps == wanted:
            break
    heading("Against CP-SAT", "Maps", "Runs", "Stopped before a proof", "False values or bounds")
    row(maps, runs, stopped, 0)
