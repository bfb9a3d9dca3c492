"""Tables and plans: reading every format at two sizes, and writing every kind of output."""

import json
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from bench.harness import BITPLAN, duration, heading, input_path, row, run

# Every row has this name, so that there is nothing to solve.
NAME = "Zoë"
COLOURS = ["red", "green", "blue", "red|blue", "?"]

Rows = list[list[int]]


def states(rows: int, columns: int, count: int) -> Rows:
    drawn: Rows = np.random.default_rng(1).integers(count, size=(rows, columns)).tolist()
    return drawn


def csv(path: Path, rows: Rows, cell: Callable[[int], str]) -> None:
    header = ",".join(["name", *(f"q{at}" for at in range(len(rows[0])))])
    path.write_text("\n".join([header, *(",".join([NAME, *map(cell, line)]) for line in rows)]))


def xlsx(path: Path, rows: Rows) -> None:
    """The few parts that a workbook needs, with its texts shared as Excel shares them."""
    width, office = len(rows[0]), "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    texts = [*COLOURS, NAME, "name", *(f"q{at}" for at in range(width))]
    lines = [range(len(COLOURS) + 1, len(texts)), *([len(COLOURS), *line] for line in rows)]
    cells = ("".join(f'<c t="s"><v>{text}</v></c>' for text in line) for line in lines)
    link = '<Relationships><Relationship Id="r" Type="{}/{}" Target="{}"/></Relationships>'
    parts = {
        "_rels/.rels": link.format(office, "officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link.format(office, "worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets><sheet name="A" r:id="r"/></sheets></workbook>',
        "xl/sharedStrings.xml": f"<sst>{''.join(f'<si><t>{text}</t></si>' for text in texts)}</sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData><row>{'</row><row>'.join(cells)}</row></sheetData></worksheet>",
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)


def delta(path: Path, rows: Rows) -> None:
    characters = (f"#{at + 1}. part <colour>/ 1. red/ 2. green/ 3. blue/" for at in range(len(rows[0])))
    values = ["1", "2", "3", "1/3<rarely>", "U"]
    items = (f"# {NAME}/ " + " ".join(f"{at + 1},{values[n]}" for at, n in enumerate(line)) for line in rows)
    path.write_text("\n".join(["*CHARACTER LIST", *characters, "*ITEM DESCRIPTIONS", *items]))


def nexus(path: Path, rows: Rows) -> None:
    symbols = ["0", "1", "2", "(02)", "?"]
    matrix = "\n".join(f"{NAME} {''.join(symbols[n] for n in line)}" for line in rows)
    path.write_text(f"#NEXUS\nBEGIN DATA; DIMENSIONS NCHAR={len(rows[0])}; MATRIX\n{matrix}\n; END;")


def sdd(path: Path, rows: Rows) -> None:
    def named(tag: str, key: str, inside: str = "") -> str:
        return f'<{tag} id="{key}"><Representation><Label>{key}</Label></Representation>{inside}</{tag}>'

    def character(at: int) -> str:
        declared = "".join(named("StateDefinition", f"s{at}-{n}") for n in range(len(COLOURS)))
        return named("CategoricalCharacter", f"c{at}", f"<States>{declared}</States>")

    def description(line: list[int]) -> str:
        data = (
            f'<Categorical ref="c{at}"><State ref="s{at}-{n}"/></Categorical>' for at, n in enumerate(line)
        )
        return named("CodedDescription", NAME, f"<SummaryData>{''.join(data)}</SummaryData>")

    characters, descriptions = "".join(map(character, range(len(rows[0])))), "".join(map(description, rows))
    path.write_text(
        f"<Datasets><Dataset><Characters>{characters}</Characters>"
        f"<CodedDescriptions>{descriptions}</CodedDescriptions></Dataset></Datasets>"
    )


# A format's file, its writer, how many values its cells take, and the rows and columns of the smaller size.
FORMATS: dict[str, tuple[str, Callable[[Path, Rows], None], int, int, int]] = {
    "CSV, 0 and 1": ("bits.csv", lambda path, rows: csv(path, rows, str), 2, 10_000, 200),
    "CSV, words": ("words.csv", lambda path, rows: csv(path, rows, COLOURS.__getitem__), 5, 2000, 100),
    "CSV, measurements": (
        "sizes.csv",
        lambda path, rows: csv(path, rows, lambda n: str(n / 100)),
        10**6,
        6000,
        20,
    ),
    "xlsx": ("words.xlsx", xlsx, 5, 2000, 100),
    "DELTA": ("words.delta", delta, 5, 1500, 100),
    "NEXUS": ("words.nex", nexus, 5, 6000, 100),
    "SDD": ("words.xml", sdd, 5, 170, 100),
}


def reading() -> None:
    heading("Reading tables", "Format", "Rows x columns", "File", "Time", "Memory")
    for name, (file, write, count, fewest, columns) in FORMATS.items():
        for rows in (fewest, 10 * fewest):
            path = input_path(f"{rows}-{file}")
            if not path.exists():
                write(path, states(rows, columns, count))
            done = run(BITPLAN, "ask", path, "--threads", 1)
            size = f"{path.stat().st_size / 1e6:.1f} MB"
            row(name, f"{rows:,} x {columns}", size, duration(done.seconds), f"{done.megabytes:.0f} MB")


def audit(bits: int) -> list[object]:
    """The command that checks a plan which asks for each bit of an object's number in turn."""
    table, plan, count = input_path(f"numbers-{bits}.csv"), input_path(f"numbers-{bits}.json"), 2**bits
    lines = (f"Object {n}," + ",".join(f"{n:0{bits}b}") for n in range(count))
    table.write_text("\n".join(["name," + ",".join(f"Bit {bit}" for bit in range(1, bits + 1)), *lines]))
    steps = [
        {
            "question": f"Bit {n.bit_length()}",
            "leads": [{"answers": [str(b)], "next": 2 * n - 1 + b} for b in (0, 1)],
        }
        for n in range(1, count)
    ]
    plan.write_text(json.dumps({"nodes": [*steps, *({"objects": [f"Object {n}"]} for n in range(count))]}))
    return [BITPLAN, "ask", table, "--check", plan]


def writing() -> None:
    """The first row is the check alone."""
    heading("Checking and writing a plan", "Output", "128 objects", "1,024 objects", "8,192 objects")
    audits = [audit(bits) for bits in (7, 10, 13)]
    for kind in ("", ".txt", ".md", ".html", ".svg", ".png", ".dot", ".json"):
        output = ["-o", input_path(f"written{kind}")] if kind else []
        row(kind or "none", *(duration(run(*command, *output).seconds) for command in audits))


def main(arguments: list[str]) -> None:
    reading()
    writing()
