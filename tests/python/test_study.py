from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import burnscape


def counts(result):
    return result.maps["burn_count"].values


def test_each_change_gives_the_commands_counts_and_solves_only_if_it_must(here):
    study = burnscape.Study("case.yaml")
    here.write("other.tif", np.where(here.fuel == 145, 165, here.fuel))
    for settings, solves in [
        ({}, 1),
        ({"ignitions": {"random": 50}, "seed": 3, "weather.moisture.dead_1h": 3}, 0),
        ({"weather.wind_from": 100}, 1),
        ({"weather.wind_height": "10 m"}, 1),
        ({"wind.stability": 0.5}, 1),
        ({"landscape.fuel": "other.tif"}, 1),
        ({"north": "grid"}, 1),
        ({"weather.duration": "30 min"}, 0),
    ]:
        result = study.run(settings)
        assert_array_equal(counts(result), here.counts(settings), str(settings))
        assert result.summary["wind"]["solves"] == solves, settings


def test_a_file_that_has_changed_is_read_again(here):
    study = burnscape.Study("case.yaml")
    first = counts(study.run())
    here.write("dem.tif", here.dem[::-1])
    assert_array_equal(counts(study.run()), here.counts())
    assert not np.array_equal(first, counts(study.run()), equal_nan=True)


def test_arrays_give_the_counts_of_files(here):
    fuel, dem, cover = (
        np.where(here.fuel == 122, 4, here.fuel),
        1.5 * here.dem,
        np.full(here.fuel.shape, 40.0),
    )
    for name, values in (("a.tif", fuel), ("b.tif", dem), ("c.tif", cover)):
        here.write(name, values)
    study = burnscape.Study("case.yaml")
    expected = here.counts({"landscape": {"fuel": "a.tif", "elevation": "b.tif", "canopy_cover": "c.tif"}})
    with pytest.warns(burnscape.InputWarning, match="no canopy_height"):
        assert_array_equal(
            counts(study.run(layers={"fuel": fuel, "elevation": dem, "canopy_cover": cover})), expected
        )
    assert_array_equal(counts(study.run(layers=study.layers)), here.counts())
    filled = np.where(fuel < 0, 102, np.where(fuel == 165, -9999, fuel))
    for alone in (fuel, filled):
        here.write("a.tif", alone)
        assert_array_equal(
            counts(study.run(layers={"fuel": alone})), here.counts({"landscape.fuel": "a.tif"})
        )


def test_the_layout_of_an_array_does_not_matter(here):
    study = burnscape.Study("case.yaml", {"wind.model": "uniform"})
    fuel = np.where(here.fuel == 122, 4, here.fuel)
    expected = counts(study.run(layers={"fuel": fuel}))
    raster = here.raster(fuel)
    for same in [
        np.asfortranarray(fuel),
        np.repeat(fuel, 2, axis=1)[:, ::2],
        fuel.astype(">f4"),
        fuel.tolist(),
        np.ma.masked_equal(np.where(fuel < 0, 7, fuel), 7),
        raster[::-1],
        raster[:, ::-1].T,
        raster.expand_dims("band"),
        raster.where(fuel > 0, 255).rio.write_nodata(255),
    ]:
        assert_array_equal(counts(study.run(layers={"fuel": same})), expected)
    in_feet = here.raster(here.dem / 0.3048).assign_attrs(units="ft")
    assert_array_equal(counts(study.run(layers={"fuel": fuel, "elevation": in_feet})), expected)


def test_a_wrong_array_is_refused_and_the_study_goes_on(here):
    study = burnscape.Study("case.yaml", {"wind.model": "uniform"})
    raster = here.raster(here.fuel)
    for layers, cause in [
        ({"fuel": here.fuel.T}, "270 rows and 90 columns"),
        ({"fuel": here.fuel.ravel()}, "shape"),
        ({"fuel": here.fuel.astype(str)}, "integers or floats"),
        ({"fuel": here.fuel > 100}, "holds bool"),
        ({"fuel": here.fuel + 0.5}, "whole numbers"),
        ({"fuel": np.full_like(here.fuel, 77)}, "unknown fuel codes: 77"),
        ({"fuel": raster.assign_coords(x=here.x + 30)}, "other coordinates"),
        ({"fuel": raster.rio.write_crs(32612)}, "other coordinates"),
        ({"fuel": raster.rename(x="lon")}, "needs y and x"),
        ({"elevation": here.raster(here.dem).assign_attrs(units="kg")}, "unit 'kg'"),
        ({"slope": np.full(here.fuel.shape, 95)}, "outside 0 to 89"),
        ({"fuels": here.fuel}, "use one of elevation"),
    ]:
        with pytest.raises(burnscape.InputError, match=cause):
            study.run(layers=layers)
    assert_array_equal(counts(study.run()), here.counts({"wind.model": "uniform"}))


def test_a_kept_wind_is_that_of_superpose_and_of_compare(here):
    del here.case["ignitions"]
    study = burnscape.Study(here.case, keep_wind=True)
    place = here.x[90], here.y[40]
    assert study.run(ignitions=place).summary["wind"]["solves"] == 2
    Path("start.csv").write_text("x,y\n{},{}\n".format(*place))
    turned = study.run({"weather.wind_from": 30}, ignitions=[place])
    expected = here.counts({"weather.wind_from": 30, "wind.superpose": True, "ignitions.file": "start.csv"})
    assert_array_equal(counts(turned), expected)

    every = {"ignitions.every": 15}
    fuel = np.where(here.fuel == 145, 181, here.fuel)
    here.write("treated.tif", fuel)
    treated = study.run(every, {"fuel": fuel})
    assert treated.summary["wind"]["solves"] == turned.summary["wind"]["solves"] == 0
    other = here.case | {"landscape": {"fuel": "treated.tif", "elevation": "dem.tif"}}
    both = burnscape.compare(here.case, other, set=every | {"wind.superpose": True})
    change = (counts(treated) - counts(study.run(every))) / len(treated.fires)
    np.testing.assert_allclose(both.maps["difference"][0], change, atol=1e-7)
    assert study.run(every, {"elevation": 2 * here.dem}).summary["wind"]["solves"] == 2


def test_memory_is_flat_over_a_thousand_runs(here):
    study = burnscape.Study("case.yaml", {"weather.duration": "20 min", "wind.mesh": "900 m"}, threads=1)
    random = np.random.default_rng(5)

    def resident_mb_after(runs):
        for _ in range(runs):
            fuel = np.where(here.fuel == 122, random.choice([1, 2, 4, 5, 6]), here.fuel)
            result = study.run(
                {"weather.wind_from": random.uniform(0, 360), "ignitions": {"grid": "2x1"}}, {"fuel": fuel}
            )
            assert result.maps["burn_count"].sum() == result.summary["burned_cells"]
        return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6

    warm = resident_mb_after(100)
    assert resident_mb_after(1000) - warm < 8
