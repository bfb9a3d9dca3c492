"""`bitplan.ask` on paths, frames and arrays, and its plans."""

import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import bitplan


def nodes(plan):
    return json.loads(plan.render("json"))["nodes"]


@pytest.mark.parametrize(
    "read",
    [
        pd.read_csv,
        lambda path: pd.read_csv(path, index_col=0),
        lambda path: pd.read_csv(path, dtype="category"),
        lambda path: pd.read_csv(path).convert_dtypes(),
        lambda path: pd.read_csv(path).to_dict("list"),
        lambda path: pd.read_csv(path).to_records(index=False),
        pl.read_csv,
    ],
)
def test_a_frame_gives_the_plan_of_its_file(examples, read):
    keywords = {
        "objective": "average",
        "weight": "Cases",
        "costs": examples / "fault-costs.csv",
        "threads": 1,
    }
    plan = bitplan.ask(read(examples / "faults.csv"), **keywords)
    assert plan.status == "optimal" and plan.gap == 0
    assert nodes(plan) == nodes(bitplan.ask(examples / "faults.csv", **keywords))


@pytest.mark.parametrize(
    "cells",
    [
        [1, 0, None],
        [True, False, float("nan")],
        np.array([1.0, 0.0, np.nan]),
        np.ma.array([1, 0, 1], mask=[0, 0, 1]),
        pd.Series([True, False, pd.NA], dtype="boolean"),
        pd.Series([1, 0, pd.NA], dtype="Int8"),
        pd.Series(["red", "blue", None]),
        pl.Series([True, False, None]),
        pl.Series([1, 0, None]),
        pl.Series(["red", "blue", None]),
    ],
)
def test_what_is_missing_is_unknown(cells):
    plan = bitplan.ask({"name": ["a", "b", "c"], "q": cells})
    assert plan.indistinguishable == [["a", "c"], ["b", "c"]]


def test_a_long_polars_column_is_read_as_a_short_one_is():
    columns = {"name": ["a", "b", "c"], "q": ["red", "blue", None], "r": [True, None, True]}
    long = pl.DataFrame({heading: cells * 1000 for heading, cells in columns.items()})
    assert bitplan.ask(long).indistinguishable == [["a", "c"], ["b", "c"]]


def test_nan_among_ticks_is_unknown_unless_told_otherwise():
    ticks = {"name": ["a", "b"], "hat": ["x", None], "size": ["big", "big"]}
    assert bitplan.ask(ticks).indistinguishable == [["a", "b"]]
    assert bitplan.ask(ticks, blank="no").value == 1


def test_an_array_has_numbered_rows_or_a_column_of_classes():
    assert bitplan.ask(np.eye(4, dtype=bool)).identify([0, 0, 1, 0]) == ["2"]
    exclusive_or = [[0, 0, "even"], [0, 1, "odd"], [1, 0, "odd"], [1, 1, "even"]]
    assert bitplan.ask(exclusive_or, name="q2").identify({"q0": True, "q1": 1.0}) == ["even"]


def test_single_precision_keeps_its_digits():
    plan = bitplan.ask({"name": ["a", "b"], "length": np.array([0.1, 0.3], np.float32)})
    assert nodes(plan)[0]["threshold"] == 0.2


def test_costs_can_be_a_dict():
    table = {"name": ["a", "b"], "dear": [0, 1], "cheap": [1, 0]}
    assert bitplan.ask(table, costs={"dear": 5, "cheap": 0.25}).value == 0.25
    with pytest.raises(ValueError, match="cheep"):
        bitplan.ask(table, costs={"cheep": 2})


def test_every_row_is_identified_by_a_plan_saved_or_pickled(examples):
    faces = pd.read_csv(examples / "faces.csv", index_col=0)
    plan = bitplan.ask(faces)
    plan.save("plan.json")
    again = [bitplan.Plan.load("plan.json"), bitplan.Plan.from_json(plan.render("json"))]
    for copy in [*again, pickle.loads(pickle.dumps(plan))]:
        assert (str(copy), copy.value, copy.average) == (str(plan), plan.value, plan.average)
        assert all(copy.identify(row) == [name] for name, row in faces.iterrows())
    assert sorted(plan.identify({})) == sorted(faces.index)
    assert bitplan.ask(faces, check="plan.json").worst == plan.worst


def test_a_plan_is_saved_in_every_format_but_not_over_its_table(examples, tmp_path):
    (examples / "faces.csv").rename("faces.txt")
    plan = bitplan.ask("faces.txt")
    for extension in ["txt", "md", "html", "svg", "png", "dot", "json"]:
        plan.save(tmp_path / f"key.{extension}")
        assert (tmp_path / f"key.{extension}").read_bytes() == plan.render(extension)
    assert "<svg" in plan._repr_svg_()
    with pytest.raises(ValueError, match="is an input"):
        plan.save("faces.txt")


def test_errors_are_ordinary_exceptions(examples):
    with pytest.raises(FileNotFoundError, match="nowhere.csv"):
        bitplan.ask("nowhere.csv")
    with pytest.raises(ValueError, match="(?s)Hatt.*Hat"):
        bitplan.ask(examples / "faces.csv", ignore=["Hatt"])
    with pytest.raises(ValueError, match="invalid value 'best' for '--objective"):
        bitplan.ask(examples / "faces.csv", objective="best")
    with pytest.raises(bitplan.InfeasibleError, match="more than 2 questions"):
        bitplan.ask(examples / "faces.csv", max_questions=2)
    with pytest.raises(ValueError, match="differ in length"):
        bitplan.ask({"name": ["a", "b"], "q": [1]})
    with pytest.raises(TypeError, match="2-D array"):
        bitplan.ask(5)
