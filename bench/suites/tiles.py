"""What tiles cost in value, and the memory of Dask's workers as the map grows. Linux only."""

import re
import time
from pathlib import Path
from typing import Any

import dask.array
from distributed import Client

import bitplan
import bitplan.dask
from bench.harness import duration, heading, row

TILE = 500


def ground(side: int, share: float) -> Any:
    return dask.array.random.default_rng(1).random((side, side), chunks=TILE) < share


def cluster() -> Any:
    return Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def main(arguments: list[str]) -> None:
    heading("1500 x 1500 cells in 9 tiles", "Map", "CPU time", "Untiled", "Tiled", "Difference", "Bounds")
    maps: list[tuple[str, float, dict[str, Any]]] = [
        ("cross:2, 20% blocked", 0.8, {"rule": "cross:2"}),
        ("spacing 4, 70% blocked", 0.3, {"spacing": 4}),
    ]
    with cluster() as client:
        for name, share, conflict in maps:
            free = ground(1500, share)

            def cpu_time() -> float:
                return time.process_time() + float(sum(client.run(lambda: time.process_time()).values()))

            start = cpu_time()
            tiled = bitplan.dask.place(free, time_limit=2, **conflict)
            spent = cpu_time() - start
            whole = bitplan.place(free.compute(), time_limit=spent, threads=1, **conflict)
            values = f"{whole.value:,.0f}", f"{tiled.value:,.0f}", f"{tiled.value / whole.value - 1:+.2%}"
            row(name, duration(spent), *values, f"{whole.bound:,.0f} and {tiled.bound:,.0f}")

    heading("Memory at spacing 10, 2% free", "Cells", "Tiles", "Units", "Peak of a worker")
    for side in (2500, 8000):
        with cluster() as client:
            units = len(bitplan.dask.place(ground(side, 0.02), spacing=10, time_limit=0.1))
            peak = max(client.run(peak_megabytes).values())
            row(f"{side * side:,}", (side // TILE) ** 2, f"{units:,}", f"{peak:.0f} MB")
