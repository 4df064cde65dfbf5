"""Turns Python's values into the library's arguments."""

from __future__ import annotations

import datetime
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from . import _native
from ._native import InputError

FilePath = str | os.PathLike[str]
Settings = Mapping[str, Any]
"""Dotted keys and their values, as for `--set`. None removes a key."""
Case = FilePath | Mapping[str, Any]
"""A case file, or its content, in which paths are relative to the current folder."""
Layers = Mapping[str, ArrayLike | xr.DataArray] | xr.Dataset
Member = TypeVar("Member")


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike | datetime.date):
        return str(value)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise InputError(f"a case cannot hold a {type(value).__name__}; use text, numbers, lists and dicts")


def _yaml(value: object) -> str:
    # JSON is a subset of YAML.
    return json.dumps(value, default=_plain, ensure_ascii=False, indent=1)


def overrides_of(settings: Settings | None) -> list[str]:
    """Return the words that follow `--set`. Text in braces or brackets is YAML, as it is there."""
    return [
        f"{key}={value if isinstance(value, str) and value.startswith(('{', '[')) else _yaml(value)}"
        for key, value in (settings or {}).items()
    ]


def case_text_of(case: Case, settings: Settings | None, name: FilePath = "case") -> _native.CaseText:
    """Return a case for the library. `name` stands for the path of a case that is not a file."""
    if isinstance(case, Mapping):
        return _native.CaseText(os.fsencode(name), _yaml(dict(case)), overrides_of(settings))
    return _native.CaseText(os.fsencode(case), "", overrides_of(settings))


def output_of(folder: FilePath | None, overwrite: bool, wind_cache: FilePath | None) -> _native.Output:
    """Return where an operation keeps its results and its wind solves."""
    return _native.Output(os.fsencode(folder or ""), overwrite, os.fsencode(wind_cache or ""))


def choice(members: Mapping[str, Member], argument: str, name: str) -> Member:
    """Return the member of an enumeration that an argument names."""
    if name not in members:
        raise InputError(f"{argument} is {name!r}; use one of {', '.join(members)}")
    return members[name]


def _north_up(name: str, array: xr.DataArray) -> xr.DataArray:
    array = array.squeeze([dim for dim in array.dims if dim not in ("x", "y") and array.sizes[dim] == 1])
    if set(array.dims) != {"x", "y"}:
        raise InputError(f"the array of {name} has the dimensions {array.dims}; it needs y and x")
    if "x" in array.coords and array.x[0] > array.x[-1]:
        array = array.isel(x=slice(None, None, -1))
    if "y" in array.coords and array.y[0] < array.y[-1]:
        array = array.isel(y=slice(None, None, -1))
    return array.transpose("y", "x")


def _numbers(name: str, values: ArrayLike) -> np.ndarray[Any, np.dtype[np.float64]]:
    try:
        masked: Any = np.ma.asarray(values)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise InputError(f"the array of {name} is not rectangular") from error
    if masked.dtype.kind not in "iuf":
        raise InputError(f"the array of {name} holds {masked.dtype}; it needs integers or floats")
    if masked.ndim != 2 or masked.size == 0:
        raise InputError(f"the array of {name} has the shape {masked.shape}; it needs rows and columns")
    return np.asarray(masked.astype(np.float64).filled(np.nan))


def _layer_array(name: str, array: ArrayLike | xr.DataArray) -> _native.LayerArray:
    if not isinstance(array, xr.DataArray):
        return _native.LayerArray(_numbers(name, array), "", [], [], "")
    array = _north_up(name, array)
    values = _numbers(name, array.values)
    for key in ("_FillValue", "missing_value", "nodata"):
        if array.attrs.get(key) is not None:
            values[np.isin(values, array.attrs[key])] = np.nan
    values = values * array.attrs.get("scale_factor", 1) + array.attrs.get("add_offset", 0)
    eastings, northings = (array[axis].values.tolist() if axis in array.coords else [] for axis in "xy")
    crs = next((one.attrs["crs_wkt"] for one in array.coords.values() if "crs_wkt" in one.attrs), "")
    return _native.LayerArray(values, str(array.attrs.get("units", "")), eastings, northings, crs)


def layer_arrays_of(layers: Layers | None) -> list[_native.LayerArray | None]:
    """Return an array or None for each of the landscape's layers, in the library's order."""
    given = {str(name): array for name, array in (layers or {}).items()}
    for name in given:
        choice(dict.fromkeys(_native.LAYERS), "a layer's name", name)
    return [_layer_array(name, given[name]) if name in given else None for name in _native.LAYERS]


def write_points(points: ArrayLike, path: Path) -> None:
    """Write one (x, y) or several as a file of ignitions."""
    rows = _numbers("ignitions", np.atleast_2d(points))
    if rows.shape[1] != 2:
        raise InputError(f"the array of ignitions has the shape {rows.shape}; it needs a row of x, y a fire")
    np.savetxt(path, rows, fmt="%.17g", delimiter=",", header="x,y", comments="")
