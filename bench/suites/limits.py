"""How well the time limit, the memory limit and Ctrl-C hold on large inputs, with the default threads.

Arguments: words, of which the name of an input must hold one (default: all inputs).
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import lands, sheets
from bench.harness import BITPLAN, duration, heading, row, run

# Ctrl-C comes at this share of the time limit.
INTERRUPT = 0.8

# For each input: its file, the job with its flags, a time limit in seconds, and a tight memory limit in MB.
INPUTS: dict[str, tuple[Callable[[], Path], str, int, int]] = {
    "1,000,000 objects x 40": (partial(sheets.bits, 1_000_000, 40), "ask", 7, 1200),
    "1,000,000 rows x 10 measurements": (partial(sheets.samples, 1_000_000), "ask", 6, 400),
    "2,000 objects x 20,000": (partial(sheets.bits, 2000, 20_000, 0.1), "ask", 4, 450),
    "A flora of 20,000, average": (partial(sheets.flora, 20_000), "ask --objective average", 4, 120),
    "600 sparse objects, average": (partial(sheets.bits, 600, 60, 0.12), "ask --objective average", 4, 30),
    "5,000,000 points": (partial(lands.points, 5_000_000), "place --spacing 1500", 10, 1200),
    "100,000 points, `--spread`": (partial(lands.points, 100_000), "place --units 2000 --spread", 4, 60),
    "20,000 x 20,000, `cross:2`": (partial(lands.fine, 20_000), "place --rule cross:2", 6, 500),
    "20,000 x 20,000, 50 cells": (partial(lands.fine, 20_000), "place --spacing 500", 6, 400),
    "3,000 x 3,000, `king:2`": (partial(lands.mask, 3000), "place --rule king:2", 4, 40),
    "3,000 x 3,000, `--subdivide 4`": (
        partial(lands.mask, 3000),
        "place --spacing 500 --subdivide 4",
        4,
        200,
    ),
    "3,000 x 3,000 in degrees": (partial(lands.degrees, 3000), "place --spacing 1600x800", 4, 60),
}


def main(arguments: list[str]) -> None:
    heading(
        "Limits", "Input", "Time limit", "Time", "After Ctrl-C", "Memory", "Memory limit", "Memory under it"
    )
    for name, (file, words, seconds, megabytes) in INPUTS.items():
        if arguments and not any(word in name for word in arguments):
            continue
        job, *options = words.split()
        command = [BITPLAN, job, file(), *options]
        timed = run(*command, "--time-limit", seconds)
        tight = run(*command, "--time-limit", seconds, "--memory-limit", f"{megabytes}M")
        delay = INTERRUPT * seconds
        stopped = run("timeout", "--foreground", "--preserve-status", "--signal=INT", delay, *command)
        times = f"{seconds} s", duration(timed.seconds), duration(max(stopped.seconds - delay, 0))
        row(name, *times, *(f"{size:,.0f} MB" for size in (timed.megabytes, megabytes, tight.megabytes)))
