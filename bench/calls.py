"""Times one call of the library in a running process, from Rust and from Python. Each gives the value too."""

import statistics
import subprocess
import time
from collections.abc import Callable

import bitplan
from bench.harness import BITPLAN

TIME_CALL = BITPLAN.parent / "examples/time_call"

# A call is repeated for so many seconds, as in `time_call`.
ENOUGH = 0.4

Call = Callable[[], bitplan.Plan | bitplan.Layout]


def from_rust(*arguments: object) -> tuple[float, float]:
    value, seconds = subprocess.check_output([TIME_CALL, *map(str, arguments)], text=True).split()
    return float(value), float(seconds)


def from_python(call: Call) -> tuple[float, float]:
    times: list[float] = []
    while sum(times) < ENOUGH:
        start = time.perf_counter()
        value = call().value
        times.append(time.perf_counter() - start)
    return value, statistics.median(times)
