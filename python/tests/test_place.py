"""`bitplan.place` on paths, arrays and frames, and its layouts."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import rasterio

import bitplan

FREE = np.random.default_rng(1).random((12, 9)) < 0.7


def cells(layout):
    return list(zip(layout.units["row"].tolist(), layout.units["col"].tolist(), strict=True))


@pytest.mark.parametrize(
    "array",
    [
        FREE.tolist(),
        FREE.astype(np.uint8) * 255,
        FREE.astype(">i4"),
        FREE.astype(np.float16),
        np.asfortranarray(FREE),
        np.where(FREE, 1, np.nan),
        np.ma.array(np.ones(FREE.shape, bool), mask=~FREE),
        np.ma.array(np.where(FREE, 1, -9999), mask=~FREE),
        FREE[np.newaxis],
    ],
)
def test_any_kind_of_array_is_the_same_map(array):
    layout = bitplan.place(array, rule="cross:2", threads=1)
    assert layout.status == "optimal" and len(layout) == layout.value
    assert cells(layout) == cells(bitplan.place(FREE, rule="cross:2", threads=1))
    assert FREE[layout.units["row"], layout.units["col"]].all()


def test_an_array_from_rasterio_lands_where_its_file_does(examples):
    keywords = {"free": [2, 3], "spacing": (2500, 2000), "bearing": 240, "units": 3, "threads": 1}
    with rasterio.open(examples / "land.tif") as file:
        layout = bitplan.place(file.read(1, masked=True), transform=file.transform, crs=file.crs, **keywords)
    assert layout.__geo_interface__ == bitplan.place(examples / "land.tif", **keywords).__geo_interface__
    assert list(layout.to_frame()) == ["row", "col", "x", "y", "value", "lon", "lat"]


def test_values_are_an_array_or_the_map_itself():
    worth = np.array([[1.0, 3.5, 2.0, np.nan, 4.0]])
    assert bitplan.place(worth, values=worth, spacing=2).value == 7.5
    assert bitplan.place([[1, 0, 1, 1, 1]], values=worth, spacing=2).value == 7


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, dict])
def test_points_keep_their_rows_and_their_other_columns(frame):
    points = {
        "x": [0.0, None, 1.0, 2.5],
        "y": [0, None, 0, 0],
        "seat": ["a", None, "b", "c"],
        "rank": [1, None, 5, 2],
    }
    layout = bitplan.place(frame(points), spacing=1.5, values="rank")
    assert layout.units["index"].tolist() == [2, 3]
    assert layout.to_frame()[["seat", "rank"]].values.tolist() == [["b", 5], ["c", 2]]
    assert layout.__geo_interface__["features"][1]["geometry"]["coordinates"] == [2.5, 0]


def test_fixed_units_and_audits_take_layouts_frames_and_pairs():
    row = np.ones((1, 7), bool)
    first = bitplan.place([[1, 0, 0, 0, 0, 0, 0]], spacing=3)
    for fixed in [first, first.to_frame(), [(0, 0)]]:
        assert cells(bitplan.place(row, spacing=3, fixed=fixed)) == [(0, 3), (0, 6)]
    assert bitplan.place(row, spacing=3, fixed=bitplan.place(~row, spacing=3)).value == 3
    assert bitplan.place(row, spacing=3, check=[(0, 0), (3, 0)]).status == "sound"
    assert bitplan.place(row, spacing=3, check=[(0, 0), (2, 0)]).status == "faulty"


def test_a_layout_is_pickled_and_saved_in_every_format(examples, tmp_path):
    layout = bitplan.place(pd.read_csv(examples / "records.csv"), spacing=10_000, by="species", time_limit=2)
    copy = pickle.loads(pickle.dumps(layout))
    assert copy.to_frame().equals(layout.to_frame()) and copy.bound == layout.bound
    for extension in ["csv", "geojson", "json", "txt", "svg", "png"]:
        copy.save(tmp_path / f"units.{extension}")
        assert (tmp_path / f"units.{extension}").read_bytes() == layout.render(extension)
    assert "<svg" in layout._repr_svg_()


def test_errors_are_ordinary_exceptions():
    with pytest.raises(ValueError, match="--spacing"):
        bitplan.place(FREE)
    with pytest.raises(ValueError, match="(?s)holds 0, 7.*--free"):
        bitplan.place(FREE * 7, rule="king")
    with pytest.raises(ValueError, match="as rasterio orders it"):
        bitplan.place(FREE, spacing=60, transform=(500_000, 30, 0, 5_600_000, 0, -30))
    with pytest.raises(bitplan.InfeasibleError):
        bitplan.place(FREE, units=1000, spread=True)
    with pytest.raises(TypeError, match="2-D array"):
        bitplan.place(np.ones((2, 2, 2)), rule="king")
