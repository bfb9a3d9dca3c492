"""The command's cells, coordinates and distances, against rasterio and pyproj."""

import itertools
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import rasterio
from pyproj import CRS, Geod, Transformer
from rasterio.transform import Affine, xy

BITPLAN = os.environ.get("BITPLAN", "bitplan")
EARTH = Geod(ellps="WGS84")
FREE = np.random.default_rng(1).random((20, 37)) < 0.3
UTM = Affine(30, 0, 500_000, 0, -30, 5_600_000)

# Less than any cell, so that every free one gets a unit.
TINY = 0.01

# A system, a longitude and latitude in it, and how many metres its shift to WGS 84 may differ by.
SYSTEMS = [
    ("EPSG:32632", 9.5, 50.5, 0.01),
    ("EPSG:32756", 151.2, -33.9, 0.01),
    ("EPSG:3035", 6.1, 50.8, 0.01),
    ("EPSG:3857", 10.7, 59.9, 0.01),
    ("EPSG:3413", -45.0, 72.0, 0.01),
    ("EPSG:6933", 20.0, 60.0, 0.01),
    ("EPSG:4326", -70.6, -33.4, 0.01),
    ("EPSG:2263", -73.9, 40.7, 2),
    ("EPSG:5070", -96.0, 40.0, 2),
    ("EPSG:2056", 7.4, 46.9, 2),
    ("EPSG:28992", 5.1, 52.1, 2),
    ("EPSG:27700", -1.5, 53.0, 5),
    ("EPSG:31467", 9.2, 48.8, 5),
    ("EPSG:27200", 174.8, -41.3, 5),
    ("EPSG:26717", -81.0, 35.0, 20),
    ("ESRI:54009", 30.0, 45.0, 0.01),
    ("+proj=aea +lat_0=20 +lon_0=-90 +lat_1=30 +lat_2=44 +datum=WGS84", -88.0, 36.0, 0.01),
    ("+proj=lcc +lat_0=40 +lon_0=5 +lat_1=42 +lat_2=48 +x_0=9000 +datum=WGS84 +units=ft", 6.0, 45.0, 0.01),
    ("+proj=tmerc +lon_0=13.3 +k=0.9999 +x_0=40000 +datum=WGS84", 13.0, 52.0, 0.01),
    ("+proj=laea +lat_0=-5 +lon_0=25 +datum=WGS84", 27.0, -3.0, 0.01),
    ("+proj=stere +lat_0=-90 +lat_ts=-68 +lon_0=30 +datum=WGS84", 60.0, -70.0, 0.01),
    ("+proj=sinu +R=6371007.181", 100.0, 40.0, 0.01),
]


def place(*arguments: object) -> Any:
    words = [BITPLAN, "place", *map(str, arguments), "--format", "json", "--time-limit", "0.2"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def write(path: Path, samples: Any, tags: dict[str, str] | None = None, **profile: Any) -> Path:
    bands = samples.reshape(-1, *FREE.shape)
    profile = {"driver": "GTiff", "crs": "EPSG:32632", "transform": UTM, **profile}
    count, height, width = bands.shape
    with rasterio.open(
        path, "w", count=count, height=height, width=width, dtype=bands.dtype, **profile
    ) as file:
        file.update_tags(**(tags or {}))
        file.write(bands)
    return path


def cells(layout: Any) -> list[list[int]]:
    return [[unit["row"], unit["col"]] for unit in layout["units"]]


def around(crs: str, lon: float, lat: float) -> Affine:
    """Cells of 100 units, or of a thousandth of a degree, from a place on."""
    x, y = Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
    step = 0.001 if CRS(crs).is_geographic else 100
    return Affine(step, 0, x, 0, -step, y)


@pytest.mark.parametrize(("crs", "lon", "lat", "metres"), SYSTEMS)
def test_units_land_where_pyproj_puts_them(
    tmp_path: Path, crs: str, lon: float, lat: float, metres: float
) -> None:
    transform = around(crs, lon, lat)
    raster = write(tmp_path / "map.tif", FREE.astype("uint8"), crs=crs, transform=transform)
    layout = place(raster, "--spacing", TINY, "-o", tmp_path / "units.geojson")
    features = json.loads((tmp_path / "units.geojson").read_text())["features"]
    assert cells(layout) == np.argwhere(FREE).tolist()
    to_lonlat = Transformer.from_crs(crs, 4326, always_xy=True)
    for unit, feature in zip(layout["units"], features, strict=True):
        x, y = xy(transform, unit["row"], unit["col"])
        assert (unit["x"], unit["y"]) == pytest.approx((x, y), abs=1e-7)
        assert EARTH.inv(*to_lonlat.transform(x, y), *feature["geometry"]["coordinates"])[2] < metres


@pytest.mark.parametrize(("crs", "lon", "lat"), [system[:3] for system in SYSTEMS])
def test_spacings_are_true_and_outputs_read_back(tmp_path: Path, crs: str, lon: float, lat: float) -> None:
    raster = write(tmp_path / "map.tif", FREE.astype("uint8"), crs=crs, transform=around(crs, lon, lat))
    outputs = [tmp_path / f"units.{kind}" for kind in ("json", "csv", "geojson")]
    units = place(raster, "--spacing", 500, *(f"--output={path}" for path in outputs))["units"]
    unit = 1 if CRS(crs).is_geographic else CRS(crs).axis_info[0].unit_conversion_factor
    pairs = itertools.combinations(units, 2)
    closest = min(EARTH.inv(a["lon"], a["lat"], b["lon"], b["lat"])[2] for a, b in pairs)
    assert 0.99 <= closest / (500 * unit) < 1.2
    for path in outputs:
        assert cells(place(raster, "--spacing", 500, "--check", path)) == cells({"units": units})


@pytest.mark.parametrize(
    ("transform", "tags"),
    [
        (Affine(30, 0, 500_000, 0, 45, 5_600_000), {}),
        (Affine(-30, 0, 500_000, 0, -30, 5_600_000), {}),
        (UTM, {"AREA_OR_POINT": "Point"}),
    ],
)
def test_cells_lie_as_rasterio_has_them(tmp_path: Path, transform: Affine, tags: dict[str, str]) -> None:
    raster = write(tmp_path / "map.tif", FREE.astype("uint8"), tags, transform=transform)
    with rasterio.open(raster) as file:
        expected = [file.xy(row, col) for row, col in np.argwhere(FREE)]
    assert [(unit["x"], unit["y"]) for unit in place(raster, "--spacing", TINY)["units"]] == expected


TILES: dict[str, Any] = {"tiled": True, "blockxsize": 16, "blockysize": 16}
KINDS = [
    *(
        (kind, {})
        for kind in ["int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64"]
    ),
    *(("uint8", {"compress": how}) for how in ("lzw", "deflate", "packbits", "zstd", "lerc")),
    ("uint8", {"nbits": 1}),
    ("uint8", {"nbits": 2, "compress": "deflate", **TILES}),
    ("float32", {"nbits": 16}),
    ("int16", {"compress": "lzw", "predictor": 2, "endianness": "big"}),
    ("float32", {"compress": "deflate", "predictor": 3, "bigtiff": "yes", **TILES}),
    ("uint8", {"driver": "COG"}),
    ("float32", {"driver": "AAIGrid"}),
    ("uint16", {"driver": "PNG"}),
]


@pytest.mark.parametrize(("kind", "profile"), KINDS, ids=str)
def test_every_kind_of_raster_has_the_same_free_cells(
    tmp_path: Path, kind: str, profile: dict[str, Any]
) -> None:
    raster = write(tmp_path / "map", FREE.astype(kind), **profile)
    assert cells(place(raster, "--spacing", TINY)) == np.argwhere(FREE).tolist()


@pytest.mark.parametrize("interleave", ["band", "pixel"])
def test_bands_are_chosen_from_one(tmp_path: Path, interleave: str) -> None:
    raster = write(
        tmp_path / "map.tif", np.stack([7 * np.ones_like(FREE), FREE]).astype("int16"), interleave=interleave
    )
    layout = place(raster, "--spacing", TINY, "--band", 2, "--values", raster, "--values-band", 1)
    assert (cells(layout), layout["value"]) == (np.argwhere(FREE).tolist(), 7 * FREE.sum())


def test_masks_and_missing_tiles_are_nodata(tmp_path: Path) -> None:
    masked = write(tmp_path / "masked.tif", np.zeros(FREE.shape, "uint8"))
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), rasterio.open(masked, "r+") as file:
        file.write_mask(FREE)
    assert cells(place(masked, "--spacing", TINY, "--free", 0)) == np.argwhere(FREE).tolist()

    free = FREE & (np.arange(37) < 16)
    sparse = write(
        tmp_path / "sparse.tif", np.where(free, 0, 9).astype("uint8"), nodata=9, sparse_ok=True, **TILES
    )
    assert cells(place(sparse, "--spacing", TINY, "--free", 0)) == np.argwhere(free).tolist()


def test_a_spacing_holds_across_the_date_line(tmp_path: Path) -> None:
    globe = Affine(360 / 37, 0, -180, 0, -1, 80)
    raster = write(tmp_path / "globe.tif", np.ones(FREE.shape, "uint8"), crs="EPSG:4326", transform=globe)
    pairs = itertools.combinations(place(raster, "--spacing", 700_000)["units"], 2)
    assert min(EARTH.inv(a["lon"], a["lat"], b["lon"], b["lat"])[2] for a, b in pairs) >= 700_000
