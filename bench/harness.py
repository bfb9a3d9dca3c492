"""Times whole processes and prints tables of the results."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BITPLAN = Path(os.environ.get("BITPLAN", ROOT / "target/release/bitplan"))
TEXTBOOK = ROOT / "target/native/release/examples"
INPUTS = ROOT / "bench/.inputs"


@dataclass(frozen=True)
class Run:
    """What a command printed, its median time, and its peak memory."""

    stdout: str
    seconds: float
    megabytes: float

    def json(self) -> Any:
        return json.loads(self.stdout)


def run(*command: object, stdin: Path | None = None) -> Run:
    """Times a command, which must succeed. A quick one is repeated for 0.4 s."""
    words = [str(word) for word in (TEXTBOOK / "stopwatch", stdin or os.devnull, *command)]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    stdout, _, figures = done.stdout.rstrip().rpartition("\n")
    seconds, peak = figures.split()
    return Run(stdout, float(seconds), int(peak) / 1e6)


def input_path(name: str) -> Path:
    """Where a suite keeps a generated input."""
    INPUTS.mkdir(exist_ok=True)
    return INPUTS / name


def agree(what: str, ours: object, theirs: object) -> None:
    """Ends the benchmark if two answers differ: a ratio means nothing then."""
    if ours != theirs:
        raise SystemExit(f"{what}: bitplan says {ours!r} and its peer {theirs!r}")


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def ratio(times: float) -> str:
    return f"{times:,.0f}" if times >= 10 else f"{times:.1f}"


def heading(title: str, *columns: str) -> None:
    """Starts a Markdown table, to which `row` adds as results come in."""
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
