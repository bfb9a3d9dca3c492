import shutil
from pathlib import Path

import pytest


@pytest.fixture
def examples(tmp_path, monkeypatch):
    """Runs a test in an empty folder that holds a copy of examples/."""
    shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return Path("examples")
