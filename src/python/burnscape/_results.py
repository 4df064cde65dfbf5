"""Turns the library's results into xarray and pandas objects."""

from __future__ import annotations

import atexit
import io
import json
import tempfile
import weakref
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from . import _native
from ._arguments import FilePath, output_of

TEXT_COLUMNS = ("name", "value", "case", "from_name", "to_name", "fire_season")
STACKS = {
    "arrival_time": "fire",
    "burn_probability_by_time": "time",
    "arrival_percentiles": "percentile",
    "difference": "case",
    "difference_standard_error": "case",
}
"""The GeoTIFFs whose bands run along a dimension, and that dimension's name."""
MAX_LOADED_BYTES = 200e6
"""Maps in a temporary folder are read at once if they take no more than this."""


class Result:
    """What an operation found. Its parts are converted when they are first asked for.

    Attributes:
        summary: The content of `summary.json`, `climate.json` or `calibration.json`.
        folder: Where the files are, or None if there are none. A temporary folder lasts as long as this.
    """

    def __init__(
        self,
        summary: dict[str, Any],
        read_maps: Callable[[], xr.Dataset],
        tables: Mapping[str, bytes | Path],
        folder: Path | None = None,
    ) -> None:
        self.summary = summary
        self.folder = folder
        self._read_maps = read_maps
        self._tables = {Path(name).stem: table for name, table in tables.items()}

    @cached_property
    def maps(self) -> xr.Dataset:
        """The rasters, with `x`, `y` and the CRS, and NaN where there is no data.

        Those in a folder are read lazily, so a part of a map takes only that part's memory.
        """
        return self._read_maps()

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables, by the names of their CSV files, such as "fires", "assets" or "comparison"."""
        return {name: _read_table(table) for name, table in self._tables.items()}

    @cached_property
    def fires(self) -> pd.DataFrame:
        """The rows of `fires.csv`. It is empty if the operation lists no fires."""
        return _read_table(self._tables["fires"]) if "fires" in self._tables else pd.DataFrame()

    def __repr__(self) -> str:
        return f"<burnscape.Result: maps {list(self.maps.data_vars)}, tables {list(self._tables)}>"


@dataclass(frozen=True)
class Check:
    """How a valid case was understood, and what it would cost.

    Attributes:
        case: The resolved case, as YAML.
        shape: The working grid's rows and columns.
        seconds: The estimated time of each phase, and their "total".
    """

    case: str
    shape: tuple[int, int]
    fires: int
    seconds: dict[str, float]
    memory_bytes: float
    disk_bytes: float


def _read_table(table: bytes | Path) -> pd.DataFrame:
    # A district that is called "NA" or "007" keeps its name.
    return pd.read_csv(
        io.BytesIO(table) if isinstance(table, bytes) else table,
        dtype=dict.fromkeys(TEXT_COLUMNS, str),
        keep_default_na=False,
        na_values=[""],
        encoding_errors="replace",
    )


def _on_grid(
    variables: Mapping[str, xr.Variable], x: Any, y: Any, crs_wkt: str, transform: Any
) -> xr.Dataset:
    reference = {"GeoTransform": " ".join(map(str, transform))}
    if crs_wkt:
        reference.update(crs_wkt=crs_wkt, spatial_ref=crs_wkt)
    coordinates: dict[str, Any] = {"spatial_ref": ((), 0, reference)}
    for axis, centres, name in (("x", x, "easting"), ("y", y, "northing")):
        labels = {"long_name": name, "standard_name": f"projection_{axis}_coordinate", "units": "m"}
        coordinates[axis] = (axis, centres, labels)
    for variable in variables.values():
        variable.attrs = {key: variable.attrs[key] for key in ("long_name", "units") if key in variable.attrs}
        variable.encoding = {"grid_mapping": "spatial_ref"}
    return xr.Dataset(variables, coordinates)


def _masked(values: Any) -> Any:
    if values.dtype.kind == "u":
        return np.where(values == np.iinfo(values.dtype).max, np.nan, values)
    values[values == _native.NO_DATA] = np.nan
    return values


def _variable(dimensions: tuple[str, ...], values: Any, meaning: str, unit: str) -> xr.Variable:
    return xr.Variable(dimensions, values, {"long_name": meaning, "units": unit})  # type: ignore[no-untyped-call]


def dataset_of(grid: _native.Grid, maps: Iterable[_native.Map], **stacks: xr.Variable) -> xr.Dataset:
    """Return rasters that the library holds in memory."""
    west, cell, _, north, _, _ = grid.geotransform
    variables = {
        name: _variable(("y", "x"), _masked(values), text.decode(errors="replace"), unit)
        for name, values, text, unit in maps
    }
    x, y = west + cell * (np.arange(grid.columns) + 0.5), north - cell * (np.arange(grid.rows) + 0.5)
    return _on_grid(variables | stacks, x, y, grid.crs_wkt, grid.geotransform)


def result_in_memory(found: _native.RunResult) -> Result:
    """Return the result of a run that had no folder."""

    def read_maps() -> xr.Dataset:
        arrivals = found.take_arrivals()
        if not arrivals:
            return dataset_of(found.grid, found.take_maps())
        minutes = np.full((len(arrivals), found.grid.rows, found.grid.columns), np.nan, np.float32)
        for band, (north, west, reached) in zip(minutes, arrivals, strict=True):
            band[north : north + reached.shape[0], west : west + reached.shape[1]] = _masked(reached)
        stack = _variable(("fire", "y", "x"), minutes, "arrival time", "min")
        maps = dataset_of(found.grid, found.take_maps(), arrival_time=stack)
        return maps.assign_coords(fire=np.arange(len(arrivals)))

    return Result(json.loads(found.summary), read_maps, found.tables)


def _open_geotiff(path: Path) -> tuple[Any, list[str]]:
    """Return a raster and the descriptions of its bands."""
    import rioxarray  # Its import is slow, and a run without a folder does not need it.

    raster: Any = rioxarray.open_rasterio(path, masked=True, cache=False)
    raster.attrs["units"] = str(np.atleast_1d(raster.attrs.get("units", ""))[0]) or "1"
    return raster, np.atleast_1d(raster.attrs.get("long_name", path.stem)).tolist()


def _open_maps(folder: Path, files: list[str]) -> xr.Dataset:
    variables: dict[str, xr.Variable] = {}
    labels: dict[str, Any] = {}
    frame = None
    if "result.h5" in files:
        stored = xr.open_dataset(folder / "result.h5", engine="h5netcdf", cache=False)
        variables = {str(name): one.variable for name, one in stored.data_vars.items() if one.ndim == 2}
        crs = stored["crs"].attrs
        frame = stored.x.values, stored.y.values, crs.get("crs_wkt", ""), crs["GeoTransform"].split()
    for path in (folder / name for name in files if name.endswith(".tif")):
        dimension = STACKS.get(path.stem)
        if dimension is None and "result.h5" in files:
            continue
        raster, bands = _open_geotiff(path)
        frame = frame or (
            raster.x.values,
            raster.y.values,
            raster.rio.crs.to_wkt() if raster.rio.crs else "",
            raster.rio.transform().to_gdal(),
        )
        if dimension is None:
            variables[path.stem] = raster.isel(band=0).variable
            continue
        raster.attrs["long_name"] = path.stem.replace("_", " ")
        variables[path.stem] = raster.rename(band=dimension).variable
        labels[dimension] = np.arange(len(bands)) if dimension == "fire" else bands
    return xr.Dataset() if frame is None else _on_grid(variables, *frame).assign_coords(labels)


def open_result(folder: FilePath, command: str = "run") -> Result:
    """Return what a command, or a function with `out`, has left in a folder."""
    path = Path(folder).absolute()
    files = _native.files_of(bytes(path), command)
    summaries = [name for name in files if name.endswith(".json")]
    summary = json.loads((path / summaries[0]).read_text(errors="replace")) if summaries else {}

    def read_maps() -> xr.Dataset:
        maps = _open_maps(path, files)
        return maps.assign_coords(case=summary["cases"]) if "case" in maps.dims else maps

    return Result(summary, read_maps, {name: path / name for name in files if name.endswith(".csv")}, path)


def result_in_folder(
    command: str,
    out: FilePath | None,
    overwrite: bool,
    wind_cache: FilePath | None,
    write: Callable[[_native.Output], object],
) -> Result:
    """Return what `write` leaves in `out` or, without that, in a temporary folder."""

    if out is not None:
        write(output_of(Path(out), overwrite, wind_cache))
        return open_result(out, command)
    temporary = tempfile.TemporaryDirectory(prefix="burnscape-")
    try:
        write(output_of(temporary.name, False, wind_cache))
    except BaseException:
        temporary.cleanup()
        raise
    result = open_result(temporary.name, command)

    # A caller may keep the maps and drop the result.
    if result.maps.nbytes <= MAX_LOADED_BYTES:
        result.maps.load()
        weakref.finalize(result, temporary.cleanup)
    else:
        atexit.register(temporary.cleanup)
    return result
