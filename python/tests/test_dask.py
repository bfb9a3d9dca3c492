"""`bitplan.dask` on a cluster of separate processes."""

import os
import signal

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster

import bitplan
import bitplan.dask


@pytest.fixture(scope="module", autouse=True)
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(processes=True, **options) as cluster, Client(cluster):
        yield


def ground(rows, cols, free):
    return np.random.default_rng(rows).random((rows, cols)) < free


def assert_sound(layout, free, spacing):
    rows, cols = layout.units["row"], layout.units["col"]
    assert free[rows, cols].all()
    squares = (rows[:, None] - rows) ** 2 + (cols[:, None] - cols) ** 2
    assert (squares < spacing**2).sum() == len(layout), "each unit is close to itself alone"


@pytest.mark.parametrize("chunks", [(12, 14), ((2, 1, 21), (25, 3))])
def test_no_seam_or_corner_has_a_conflict_and_the_bound_is_true(chunks):
    # On open ground the best layout has a unit in every third row and column.
    free = np.ones((24, 28), bool)
    layout = bitplan.dask.place(da.from_array(free, chunks), spacing=3, rule="king:2", time_limit=2)
    assert_sound(layout, free, 3)
    assert 70 <= layout.value <= 80 <= layout.bound


def test_values_and_fixed_units_hold_across_tiles():
    free = ground(30, 30, 0.35)
    worth = np.random.default_rng(2).integers(1, 100, free.shape) / 4
    keywords = {"spacing": 2.5, "fixed": [(14.5, -14.5), (-1, 0)], "time_limit": 0}
    best = bitplan.place(free, values=worth, **keywords)
    layout = bitplan.dask.place(da.from_array(free, 15), values=da.from_array(worth, 7), **keywords)
    assert_sound(layout, free, 2.5)
    assert 0.95 * best.value <= layout.value <= best.value <= layout.bound
    assert layout.value == worth[layout.units["row"], layout.units["col"]].sum()
    assert bitplan.place(free, check=layout, **keywords).status == "sound"


def test_a_raster_can_be_its_own_values():
    worth = da.from_array(np.array([[1.0, 3.5, 2.0, np.nan, 4.0]]), (1, 2))
    assert bitplan.dask.place(worth, values=worth, spacing=2).value == 7.5


@pytest.mark.parametrize(
    "keywords",
    [
        {"transform": (10, 0, -180, 0, -5, 80), "crs": "EPSG:4326", "spacing": 900_000},
        {"transform": (1e5, 0, 0, 0, -2e5, 2.4e6), "crs": "EPSG:3857", "spacing": 400_000},
        {"transform": (30, 0, 5e5, 0, 45, 5.6e6), "crs": "EPSG:32632", "spacing": "200x90", "subdivide": 2},
    ],
)
def test_the_spacing_holds_on_the_earth_and_over_the_date_line(keywords):
    free = ground(12, 36, 0.6)
    layout = bitplan.dask.place(da.from_array(free, (6, 9)), time_limit=0.2, **keywords)
    assert len(layout) > 10 and "lon" in layout.units
    assert bitplan.place(free, check=layout, **keywords).status == "sound"


def test_the_result_is_sound_after_a_worker_is_killed(tmp_path):
    free, token = ground(40, 40, 0.5), tmp_path / "a worker was killed"
    reads = tmp_path / "reads"

    def read(block, block_id):
        # The first read of a chunk is for the client's sample. By the third, rounds are under way.
        if block_id == (1, 1):
            with reads.open("a") as log:
                print(file=log)
            if reads.stat().st_size >= 3 and not token.exists():
                token.touch()
                os.kill(os.getpid(), signal.SIGKILL)
        return block

    raster = da.from_array(free, 14).map_blocks(read, meta=free[:0, :0])
    layout = bitplan.dask.place(raster, spacing=2, time_limit=1)
    assert token.exists()
    assert_sound(layout, free, 2)
    assert layout.value <= bitplan.place(free, spacing=2).value <= layout.bound


def test_options_are_checked_on_the_whole_map():
    classes = da.from_array(np.repeat([[1, 255]], 8, axis=1), 8)
    with pytest.raises(ValueError, match="--free"):
        bitplan.dask.place(classes, spacing=2)
    with pytest.raises(ValueError, match="whole map"):
        bitplan.dask.place(classes, free=1, spacing=2, units=3)
    assert bitplan.dask.place(classes, free=255, spacing=2).units["col"].min() >= 8
