import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import rioxarray
import xarray as xr

BUILD = Path(os.environ.get("BURNSCAPE_BUILD", Path(__file__).parents[2] / "build"))
ROWS, COLUMNS = 90, 270
CASE = {
    "landscape": {"fuel": "fuel.tif", "elevation": "dem.tif"},
    "weather": {
        "wind_speed": "25 km/h",
        "wind_from": 250,
        "moisture": {"dead_1h": 5, "dead_10h": 6, "dead_100h": 7, "live_herb": 50, "live_woody": 80},
        "duration": "1 h",
    },
    "ignitions": {"every": 15},
}


class Folder:
    """The current folder, which holds a small case with terrain wind and a corner of nodata."""

    inputs = Path(__file__).parents[2] / "inputs"
    build = BUILD

    def __init__(self):
        row, column = np.indices((ROWS, COLUMNS))
        self.x, self.y = 600_015 + 30.0 * np.arange(COLUMNS), 5_099_985 - 30.0 * np.arange(ROWS)
        self.dem = 900 + 80 * np.sin(column / 13) * np.cos(row / 17)
        self.fuel = np.array([102, 122, 145, 165, 102, 99])[(column // 11 + 2 * (row // 9)) % 6].astype(
            np.int16
        )
        self.fuel[:10, :20] = -9999
        self.write("fuel.tif", self.fuel)
        self.write("dem.tif", self.dem)
        self.case = json.loads(json.dumps(CASE))
        Path("case.yaml").write_text(json.dumps(CASE))

    def raster(self, values):
        return xr.DataArray(values, {"y": self.y, "x": self.x}).rio.write_crs(32611).rio.write_nodata(-9999)

    def write(self, name, values):
        self.raster(values).rio.to_raster(name)

    def command(self, *words, set=None, check=True):
        settings = [f"--set={key}={json.dumps(value)}" for key, value in (set or {}).items()]
        return subprocess.run(
            [BUILD / "bin/burnscape", *words, *settings], capture_output=True, text=True, check=check
        )

    def read(self, path):
        with rioxarray.open_rasterio(path, masked=True) as raster:
            return raster.values.squeeze()

    def counts(self, set=None):
        """Return the counts that the command gives."""
        self.command("run", "case.yaml", "-o", "command", "--overwrite", set=set)
        return self.read("command/burn_count.tif")

    def python(self, code):
        return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300)


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Folder()
