"""The command under Ctrl-C, a kill, a full disk and a closed pipe."""

import json
import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

BITPLAN = os.environ.get("BITPLAN", "bitplan")


@pytest.fixture
def solving(examples):
    """A command that is far from a proof and has no time limit, once its progress line shows a gap."""
    Path("units.csv").write_text("earlier")
    np.savetxt("map.txt", np.random.default_rng(1).random((300, 300)) < 0.9, "%d", "")
    words = ["place", "map.txt", "--rule=cross:2", "--time-limit=0", "--format=json", "-o", "units.csv"]
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        [BITPLAN, *words], stdout=subprocess.PIPE, stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        shown = b""
        while b"gap" not in shown:
            shown += os.read(screen, 1000)
        yield process
        process.kill()
    os.close(screen)


def test_ctrl_c_gives_the_best_result_so_far(solving):
    solving.send_signal(signal.SIGINT)
    result = json.loads(solving.communicate()[0])
    assert (solving.returncode, result["status"]) == (0, "feasible")
    assert len(Path("units.csv").read_text().splitlines()) == 1 + result["value"]


def test_a_second_ctrl_c_quits(solving):
    # Nothing reads the result, so the command cannot end by itself.
    while solving.poll() is None:
        solving.send_signal(signal.SIGINT)
    assert solving.returncode == 130


def test_a_kill_leaves_the_earlier_file(solving):
    solving.kill()
    solving.wait()
    assert Path("units.csv").read_text() == "earlier"


def test_a_full_disk_leaves_the_earlier_file_and_still_prints_the_result(examples):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    Path("key.html").write_text("earlier")
    words = [BITPLAN, "ask", "examples/faces.csv", "-o", "key.html"]
    done = subprocess.run(words, preexec_fn=fill_disk, capture_output=True, text=True, check=False)
    assert done.returncode == 2 and "key.html: cannot be written" in done.stderr and "optimal" in done.stdout
    assert Path("key.html").read_text() == "earlier"
    assert sorted(os.listdir()) == ["examples", "key.html"]


def test_a_closed_pipe_is_no_error_and_loses_no_file(examples):
    reader, writer = os.pipe()
    os.close(reader)
    subprocess.run([BITPLAN, "ask", "examples/faces.csv", "-o", "key.txt"], stdout=writer, check=True)
    os.close(writer)
    assert "Ada" in Path("key.txt").read_text()
