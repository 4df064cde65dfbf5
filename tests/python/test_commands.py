import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

import burnscape


def test_a_run_without_a_folder_gives_the_commands_files(here):
    Path("homes.csv").write_text(f"x,y,name\n{here.x[90]},{here.y[40]},NA\n{here.x[60]},{here.y[50]},007\n")
    settings = {
        "ignitions": {"grid": "6x3"},
        "output": {
            "flame_length": True,
            "arrival_time": True,
            "assets": "homes.csv",
            "values": [{"file": "homes.csv", "response": [-10, -20, -40, -60, -80, -90]}],
        },
    }
    counts = here.counts(settings)
    files = set(Path().iterdir())
    result = burnscape.run("case.yaml", settings)
    assert set(Path().iterdir()) == files
    assert result.folder is None
    assert_array_equal(result.maps["burn_count"], counts)
    assert np.nansum(counts) == result.summary["burned_cells"] == result.fires.cells.sum() > 1000
    for name in ("burn_probability", "conditional_flame_length", "arrival_time"):
        assert_array_equal(result.maps[name], here.read(f"command/{name}.tif"))
    assert list(result.tables["assets"].name) == ["NA", "007"]

    stored = burnscape.open_result("command")
    assert set(result.tables) == set(stored.tables) >= {"fires", "assets", "values", "exceedance"}
    for name, table in stored.tables.items():
        pd.testing.assert_frame_equal(result.tables[name], table)
    xr.testing.assert_equal(result.maps, stored.maps)
    for name, one in stored.maps.items():
        assert one.attrs == result.maps[name].attrs


def test_maps_know_where_they_are(here):
    for result in (
        burnscape.run(here.case),
        burnscape.run(here.case, out="out"),
        burnscape.behavior(here.case),
    ):
        for one in result.maps.values():
            assert (2 * one).rio.crs.to_epsg() == 32611
            assert one.rio.transform() == here.raster(here.fuel).rio.transform()
            assert np.isnan(one.sel(x=here.x[3], y=here.y[3]))
    result.maps["flame_length"].rio.to_raster("copy.tif")
    assert result.maps["flame_length"].plot().colorbar.ax.get_ylabel() == "flame length [m]"


def test_python_and_the_command_share_a_folder(here):
    first = burnscape.run("case.yaml", out="out")
    assert "already holds" in here.command("run", "case.yaml", "-o", "out").stdout
    assert burnscape.run("case.yaml", out="out").summary == first.summary
    with pytest.raises(burnscape.InputError, match="another case"):
        burnscape.run("case.yaml", {"seed": 2}, out="out")
    assert len(burnscape.run("case.yaml", {"ignitions.every": 30}, out="out", overwrite=True).fires) < 30


def test_maps_beyond_the_budget_are_read_lazily(here, monkeypatch):
    monkeypatch.setattr("burnscape._results.MAX_LOADED_BYTES", 0)
    settings = {
        "landscape.resolution": "2 m",
        "wind.model": "uniform",
        "ignitions": {"grid": "1x1"},
        "weather.duration": "5 min",
    }
    with pytest.warns(burnscape.InputWarning, match="resampled"):
        result = burnscape.run("case.yaml", settings, memory="300 MB", threads=1)
    counts = result.maps["burn_count"]
    assert (result.folder / "result.h5").exists()
    assert not counts.variable._in_memory
    assert counts[375:975, 1725:2325].sum() == result.summary["burned_cells"] > 10


@pytest.mark.parametrize("command", ["wind", "behavior"])
def test_wind_and_behavior_give_the_commands_maps(here, command):
    here.command(command, "case.yaml", "-o", "command")
    maps = getattr(burnscape, command)("case.yaml").maps
    assert set(maps) == {path.stem for path in Path("command").glob("*.tif")}
    for name, values in maps.items():
        assert_array_equal(values, here.read(f"command/{name}.tif"))


def test_compare_gives_the_difference_of_two_runs(here):
    here.write("treated.tif", np.where((here.fuel > 100) & (np.arange(270) > 200), 181, here.fuel))
    other = here.case | {"landscape": {"fuel": "treated.tif", "elevation": "dem.tif"}}
    uniform = {"wind.model": "uniform"}
    both = burnscape.compare("case.yaml", other, here.case, set=uniform)
    before, after = (burnscape.run(case, uniform).maps["burn_probability"] for case in (here.case, other))
    np.testing.assert_allclose(both.maps["difference"].sel(case="case-1"), after - before, atol=1e-7)
    assert list(np.sign(both.tables["comparison"].difference)) == [-1, 0]


def test_check_climate_and_calibrate_give_what_the_commands_do(here):
    checked = burnscape.check("case.yaml")
    assert here.command("check", "case.yaml").stdout.startswith(checked.case)
    assert (checked.shape, checked.fires) == (here.fuel.shape, len(burnscape.run("case.yaml").fires))
    assert checked.seconds["total"] > 0

    here.command("climate", here.inputs / "seasons.yaml", "-o", "climate")
    climate = burnscape.climate(here.inputs / "seasons.yaml")
    assert climate.summary["occurrence"] == json.loads(Path("climate/climate.json").read_text())["occurrence"]
    assert len(climate.tables["daily"]) > 4000

    Path("sizes.csv").write_text("area_ha\n" + "\n".join(str(1 + size**2 / 20) for size in range(30)))
    here.command("calibrate", "case.yaml", "--sizes", "sizes.csv", "-o", "fit", set={"ignitions.random": 200})
    fit = burnscape.calibrate("case.yaml", {"ignitions.random": 200}, sizes="sizes.csv")
    pd.testing.assert_frame_equal(fit.tables["scenarios"], pd.read_csv("fit/scenarios.csv"))


def test_an_ensemble_has_its_maps_by_time(here):
    settings = {"weather.ensemble": {"members": 4, "wind_from": 20}}
    result = burnscape.run("case.yaml", settings, ignitions=(here.x[90], here.y[40]))
    by_time = result.maps["burn_probability_by_time"]
    assert_array_equal(by_time.isel(time=-1).fillna(0), result.maps["burn_probability"].fillna(0))
    folder = result.folder
    del result
    assert not folder.exists()
    assert by_time.max() == 1


def test_a_table_of_behaviour_is_the_commands(here):
    table = pd.DataFrame(
        {"FuelType": ["C-2", "O-1a"], "FFMC": 90, "BUI": 60, "WS": [10, 20]}, index=["a", "b"]
    )
    table.to_csv("table.csv", index=False)
    printed = here.command("behavior", "--table", "table.csv", "--system", "fbp").stdout
    expected = pd.read_csv(io.StringIO(printed)).set_axis(table.index)
    pd.testing.assert_frame_equal(burnscape.behavior_table(table, system="fbp"), expected)
    with pytest.raises(burnscape.InputError, match=r"^the table.*fuel_model"):
        burnscape.behavior_table(table)


@pytest.mark.parametrize(
    "settings", [{"weather.wind_speed": 25}, {"landscape.fuel": "lost.tif"}, {"wnd.mesh": 1}]
)
def test_bad_input_raises_the_commands_message(here, settings):
    with pytest.raises(ValueError, match=r"\w") as raised:
        burnscape.run("case.yaml", settings)
    assert raised.type is burnscape.InputError
    assert (
        here.command("run", "case.yaml", "--quiet", set=settings, check=False).stderr
        == f"burnscape: {raised.value}\n"
    )


@pytest.mark.parametrize(
    "option", [{"threads": 0}, {"memory": "lots"}, {"backend": "tpu"}, {"deadline": "soon"}]
)
def test_bad_options_are_refused_by_name(here, option):
    with pytest.raises(burnscape.InputError, match=f"^{next(iter(option))} is"):
        burnscape.run("case.yaml", **option)
