"""Runs what the docs show."""

import doctest
import os
import re
import subprocess
from pathlib import Path

import pytest

import bitplan

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands(page):
    """Each `$ command` of a page's console blocks, with the lines that are shown below it."""
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        for typed in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, *shown = typed.splitlines()
            yield command, shown


@pytest.mark.parametrize("page", [page for page in PAGES if any(commands(page))], ids=lambda page: page.name)
def test_commands_print_what_the_docs_show(page, examples):
    for command, shown in commands(page):
        done = subprocess.run(command, shell=True, input="", capture_output=True, text=True, check=False)
        assert done.returncode == 0 or any(line.startswith("error:") for line in shown), done.stderr
        printed = [line.rstrip() for line in (done.stdout + done.stderr).splitlines()]
        assert [line for line in shown if line not in printed and line.strip() not in ("", "...")] == [], (
            command
        )


def test_the_python_page_runs(examples):
    assert doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False).failed == 0
    assert doctest.testmod(bitplan).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^):#]+)[)#]", page.read_text())
    assert [target for target in targets if not os.path.exists(page.parent / target)] == []
