"""Keywords, progress, the GIL and Ctrl-C, and the installed command."""

import inspect
import re
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import bitplan

# No time limit, and far too large to be proved: only an interruption ends it.
ENDLESS = {"map": np.random.default_rng(1).random((300, 300)) < 0.9, "rule": "cross:2", "time_limit": 0}


def command(*words):
    return subprocess.run(
        [sys.executable, "-m", "bitplan", *words], capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("job", [bitplan.ask, bitplan.place])
def test_the_keywords_are_the_flags(job):
    flags = re.findall(r"^ +(?:-\w, )?--([\w-]+)", command(job.__name__, "--help").stdout, re.MULTILINE)
    keywords = {keyword.replace("_", "-") for keyword in inspect.signature(job).parameters}
    assert keywords - {"table", "map", "transform", "progress"} == set(flags) - {"format", "output", "help"}


def test_the_command_gives_the_same_message_and_its_exit_status(examples):
    done = command("ask", "examples/faces.csv", "--weight", "Age")
    with pytest.raises(ValueError) as raised:
        bitplan.ask("examples/faces.csv", weight="Age")
    assert (done.returncode, done.stderr) == (2, f"error: {raised.value}\n")


def test_other_threads_run_and_ctrl_c_keeps_the_best_so_far():
    reports, started = [], threading.Event()

    def progress(value, bound, gap):
        reports.append((value, bound, gap))
        started.set()

    thread = threading.Thread(
        target=lambda: started.wait() and signal.raise_signal(signal.SIGINT), daemon=True
    )
    thread.start()
    with pytest.warns(RuntimeWarning, match="best result so far"):
        layout = bitplan.place(**ENDLESS, progress=progress)
    assert layout.status == "feasible"
    assert all(value <= layout.value < layout.bound <= bound and gap > 0 for value, bound, gap in reports)


def test_an_exception_in_the_callback_ends_the_job():
    with pytest.raises(ZeroDivisionError):
        bitplan.place(**ENDLESS, progress=lambda *_: 1 / 0)
