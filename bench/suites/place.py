"""Layouts: proofs against CP-SAT, values against CHILS, threads, and a very large map.

Arguments: which of `proofs`, `values`, `threads`, `huge` and `agreement` to run (default: all).
"""

import json
import subprocess
from random import Random
from statistics import geometric_mean

from bench.grids import Map
from bench.harness import BITPLAN, Run, agree, duration, heading, ratio, row, run
from bench.layout_peers import chils, cp_sat, prove

PROOF_LIMIT = 30
CHILS_SECONDS = 20
AGREEMENT_MAPS = 300

PROOFS = [
    Map("cross:1", 150, 0.8),
    Map("knight", 80, 0.8),
    Map("cross:2", 34, 0.8),
    Map("cross:2", 70, 0.55),
    Map("cross:2", 48, 0.6, blobs=True),
    Map("cross:2", 50, 0.8, valued=True),
    Map("cross:3", 24, 0.7),
    Map("cross:3", 40, 0.5, blobs=True),
    Map("king", 46, 0.8),
    Map("king", 54, 0.8),
    Map("king", 70, 0.6, blobs=True),
    Map("king", 80, 0.8, valued=True),
    Map("king:2", 40, 0.7),
    Map("king:2", 90, 0.6, blobs=True),
    Map("offsets:0,1;1,0;1,1", 56, 0.8),
    Map("2.5", 22, 0.8),
    Map("2.5", 32, 0.5, blobs=True),
    Map("3.5", 24, 0.7),
    Map("3.5", 40, 0.8, valued=True),
    Map("5", 44, 0.5, blobs=True),
    Map("5x3", 30, 0.7),
    Map("8", 70, 0.35, blobs=True),
]

# Each map, and the seconds that bitplan has to match CHILS.
VALUES = [
    (Map("cross:2", 200, 0.8), 2),
    (Map("cross:2", 200, 0.8, valued=True), 2),
    (Map("cross:3", 200, 0.7), 2),
    (Map("king", 300, 0.8), 2),
    (Map("2.5", 300, 0.5, blobs=True), 2),
    (Map("3.5", 200, 0.8), 2),
    (Map("5", 200, 0.8), 10),
    (Map("10", 400, 0.3, blobs=True), 10),
]


def place(grid: Map, *flags: object) -> Run:
    return run(BITPLAN, "place", *grid.arguments(), "--format", "json", *flags)


def figures(done: Run) -> list[str]:
    """The value, the bound and the gap."""
    value, bound = (done.json()[key] for key in ("value", "bound"))
    return [f"{value:,.0f}", f"{bound:,.0f}", f"{1 - value / bound:.2%}"]


def proofs() -> None:
    heading("Time to a proof, one thread", "Map", "Optimum", "CP-SAT", "bitplan", "Ratio")
    ratios = []
    for grid in PROOFS:
        (optimum, seconds), ours = cp_sat(grid, PROOF_LIMIT), place(grid, "--threads", 1)
        agree(f"{grid}: the status", ours.json()["status"], "optimal")
        if optimum is not None:
            agree(str(grid), ours.json()["value"], optimum)
            ratios.append(seconds / ours.seconds)
        over = "over " * (optimum is None)
        times = over + duration(seconds), duration(ours.seconds), over + ratio(seconds / ours.seconds)
        row(grid, figures(ours)[0], *times)
    row("Geometric mean, where both finish", "", "", "", ratio(geometric_mean(ratios)))


def values() -> None:
    title = "Value on large maps, one thread"
    heading(title, "Map", f"CHILS in {CHILS_SECONDS} s", "bitplan's limit", "Value", "Bound", "Gap")
    for grid, seconds in VALUES:
        theirs, ours = chils(grid, CHILS_SECONDS), place(grid, "--threads", 1, "--time-limit", seconds)
        agree(f"{grid}: the bound holds", ours.json()["bound"] >= theirs, True)
        row(grid, f"{theirs:,}", f"{seconds} s", *figures(ours))


def threads() -> None:
    heading("Time to a proof on a large map", "Map", "One thread", "Two threads", "Ratio")
    grid = Map("cross:2", 2000, 0.36)
    one, two = (place(grid, "--threads", count, "--time-limit", 10) for count in (1, 2))
    agree(str(grid), (one.json()["value"], two.json()["value"]), (two.json()["bound"], one.json()["bound"]))
    row(grid, duration(one.seconds), duration(two.seconds), f"{one.seconds / two.seconds:.2f}")

    grid = Map("cross:2", 1000, 0.8)
    heading(f"Two threads against 1.7 times the time: {grid}", "Threads", "Limit", "Value", "Bound", "Gap")
    for count, seconds in [(1, 17), (2, 10)]:
        row(count, f"{seconds} s", *figures(place(grid, "--threads", count, "--time-limit", seconds)))


def huge() -> None:
    heading("A very large map, all threads", "Map", "Time", "Memory", "Value", "Bound", "Gap")
    grid = Map("cross:2", 3000, 0.8)
    done = place(grid, "--time-limit", 55)
    row(grid, duration(done.seconds), f"{done.megabytes:.0f} MB", *figures(done))


def agreement() -> None:
    """Random maps, options, thread counts and early stops, against what CP-SAT can prove quickly."""
    random, compared, stopped = Random(1), 0, 0
    while compared < AGREEMENT_MAPS:
        rule, side, free = random.choice(PROOFS).rule, random.randint(14, 26), random.uniform(0.4, 0.9)
        grid = Map(rule, side, round(free, 2), random.random() < 0.4, random.random() < 0.5, compared)
        units = random.randint(3, side * side // 8) if random.random() < 0.3 else None
        optimum, _ = prove(grid, 0.3, units)
        if optimum is None:
            continue
        flags = ["--threads", random.randint(1, 3), *(["--units", units] if units else [])]
        command = [str(word) for word in (BITPLAN, "place", *grid.arguments(), "--format", "json", *flags)]
        whole, early = (
            json.loads(subprocess.check_output([*command, "--time-limit", limit], stderr=subprocess.DEVNULL))
            for limit in ("30", "0.002")
        )
        agree(" ".join(command), (whole["value"], whole["bound"]), (optimum, optimum))
        agree(" ".join(command) + ", stopped early", early["value"] <= optimum <= early["bound"], True)
        compared, stopped = compared + 1, stopped + (early["status"] == "feasible")
    heading("Agreement with CP-SAT", "Maps with the same optimum", "Also stopped early, with a true bound")
    row(compared, stopped)


def main(arguments: list[str]) -> None:
    for table in (proofs, values, threads, huge, agreement):
        if table.__name__ in arguments or not arguments:
            table()
