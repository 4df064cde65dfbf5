#include <numeric>

#include "base/text.hpp"
#include "io/tables/fire_sizes.hpp"
#include "tests/support/program.hpp"

/// These tests compare burnscape with other programs and with measurements, on real data. Their figures are
/// in docs/validation.md.
namespace burnscape::test {
namespace {

class Peers : public SharedDataTest {
 protected:
  [[nodiscard]] static Path data(const std::string& name) { return shared_folder() / "data" / name; }

  void run(const std::string& command, const std::string& name, const std::string& setting = "seed=1") {
    ASSERT_TRUE(succeeded(run_burnscape(
        scratch, {command, shared_folder() / "cases" / name, "-o", ".", "--overwrite", "--set", setting})));
  }

  /// Returns our results for the inputs in one of Behave's tables, and expects the same header.
  std::map<std::string, std::vector<double>> table_for(const std::string& name) {
    const Outcome outcome =
        run_burnscape(scratch, {"behavior", "--table", data(name), "--conventions", "behave"});
    EXPECT_TRUE(succeeded(outcome));
    EXPECT_TRUE(read_file(data(name)).starts_with(outcome.output.substr(0, outcome.output.find('\n'))));
    return parse_csv(outcome.output);
  }

  /// Returns the share of cells in which `ours` is within a relative `tolerance` of `factor` times `theirs`.
  /// It considers only the cells that burn in `theirs` and, if `counts` is given, that `counts` accepts.
  double share_within(const std::string& ours, const std::string& theirs, double factor, double tolerance,
                      const std::function<bool(Cell)>& counts = {}) {
    const Raster<double> found = read_raster(scratch / ours);
    const Raster<double> expected = read_raster(data(theirs));
    double cells = 0;
    double near = 0;
    for_each_cell(found.box(), [&](Cell cell) {
      if (found[cell] < 0 || expected[cell] <= 0 || (counts && !counts(cell))) return;
      ++cells;
      near += std::fabs(found[cell] / (factor * expected[cell]) - 1) <= tolerance ? 1 : 0;
    });
    std::cout << ours << ": " << near / cells << " of " << cells << " cells\n";
    return near / cells;
  }

  /// Runs a command on case.yaml, with the results in the scratch folder itself.
  void run_own(const char* command, const Words& settings) {
    Words words{command, "case.yaml", "-o", ".", "--overwrite"};
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    ASSERT_TRUE(succeeded(run_burnscape(scratch, words)));
  }

  void import_run(const std::string& name) {
    scratch.write("case.yaml", run_burnscape(scratch, {"init", data(name)}).output);
  }

  /// Returns the RMS error of the last wind's speed at the masts that lie on its mesh, and expects so many.
  double error_at(const std::vector<std::pair<Vec2, double>>& masts, int expected_count) {
    const Grid mesh = read_grid(scratch / "wind_speed.tif");
    const Raster<double> speed = read_raster(scratch / "wind_speed.tif");
    double squares = 0;
    int count = 0;
    for (const auto& [point, measured] : masts) {
      const Vec2 place = mesh.place_of(point);
      const Cell column{static_cast<int>(std::floor(place.x)), static_cast<int>(std::floor(place.y))};
      if (!mesh.box().contains(column)) continue;
      squares += std::pow(speed[column] - measured, 2);
      ++count;
    }
    EXPECT_EQ(count, expected_count);
    std::cout << "RMSE " << std::sqrt(squares / count) << '\n';
    return std::sqrt(squares / count);
  }

  Scratch scratch;
};

TEST_F(Peers, SurfaceFireMatchesBehave) {
  const auto expected = parse_csv(read_file(data("behave/surface.csv")));
  const auto found = table_for("behave/surface.csv");
  for (const auto& [name, values] : expected) {
    ASSERT_EQ(found.at(name).size(), 1500);
    for (std::size_t row = 0; row < values.size(); ++row) {
      const double difference = found.at(name)[row] - values[row];
      if (name != "direction_deg") {
        ASSERT_LE(std::fabs(difference), 1e-5 * values[row]) << name << ", row " << row;
      } else if (expected.at("effective_wind_kmh")[row] > 0) {
        // Behave reports a heading within half a degree of upslope as exactly upslope.
        ASSERT_LE(std::fabs(std::remainder(difference, 360)), 0.51) << "row " << row;
      }
    }
  }
}

TEST_F(Peers, CrownFireMatchesBehave) {
  const auto expected = parse_csv(read_file(data("behave/crown.csv")));
  const auto found = table_for("behave/crown.csv");
  EXPECT_EQ(found.at("fire_type"), expected.at("fire_type"));
  std::vector<bool> near(400, true);
  for (const auto& [name, values] : expected) {
    for (std::size_t row = 0; row < near.size(); ++row) {
      near[row] = near[row] && std::fabs(found.at(name).at(row) - values[row]) <= 0.005 * values[row];
    }
  }
  std::cout << std::ranges::count(near, true) << " rows of 400\n";
  EXPECT_GE(std::ranges::count(near, true), 391);
}

TEST_F(Peers, SpreadRatesMatchFlamMapInCalmAir) {
  run("behavior", "worcester.yaml");
  EXPECT_GE(share_within("spread_rate.tif", "worcester/flammap_spread_rate_ch_h.tif", 0.33528, 0.05), 0.9997);
  EXPECT_GE(share_within("fire_type.tif", "worcester/flammap_fire_type.tif", 1, 0), 0.9999);
}

TEST_F(Peers, SpreadRatesMatchFlamMapInStrongWind) {
  run("behavior", "mtt.yaml");
  EXPECT_GE(share_within("spread_rate.tif", "mtt/testMTT_SPREADRATE.asc", 1, 0.02), 0.974);
  EXPECT_GE(share_within("fire_type.tif", "mtt/testMTT_CROWNSTATE.asc", 1, 0), 0.9997);
}

TEST_F(Peers, RatesAndFlamesMatchFlamMapWithItsRoundedSlopes) {
  const Raster<double> percent = read_raster(data("worcester/slope_percent.tif"));
  scratch.write_raster("slope.tif", read_grid(data("worcester/fuel40.tif")), {[&](Cell cell) {
                         return std::min(89.0, std::round(std::atan(percent[cell] / 100) / math::degree));
                       }});
  run("behavior", "worcester.yaml",
      concat("landscape.slope={file: ", scratch / "slope.tif", ", unit: degree}"));
  const Raster<double> type = read_raster(data("worcester/flammap_fire_type.tif"));
  for (const auto& [ours, theirs, unit] :
       {std::tuple("spread_rate.tif", "worcester/flammap_spread_rate_ch_h.tif", 0.33528),
        {"flame_length.tif", "worcester/flammap_flame_length_ft.tif", 0.3048}}) {
    EXPECT_GE(share_within(ours, theirs, unit, 0.005), 0.99997);
    EXPECT_GE(share_within(ours, theirs, unit, 0.005,
                           [&](Cell cell) { return type[cell] == 2 || type[cell] == 3; }),
              0.997);
  }
}

TEST_F(Peers, AFireOverlapsThatOfMttAndMoreSoOnFinerCells) {
  const Raster<double> theirs = read_raster(data("mtt/testMTT_ArrivalTime.asc"));
  const auto overlap = [&](int finer) {
    const Raster<double> ours = read_raster(scratch / "arrival_time.tif");
    double both = 0;
    double either = 0;
    for_each_cell(theirs.box(), [&](Cell cell) {
      const bool burned = ours[{finer * cell.column + finer / 2, finer * cell.row + finer / 2}] >= 0;
      both += burned && theirs[cell] >= 0 ? 1 : 0;
      either += burned || theirs[cell] >= 0 ? 1 : 0;
    });
    std::cout << finer << " times finer: " << both / either << '\n';
    return both / either;
  };
  run("run", "mtt.yaml");
  EXPECT_GE(overlap(1), 0.765);
  scratch.translate(data("mtt/19545.lcp"), "fine.tif", {"-outsize", "500%", "500%"});
  run("run", "mtt.yaml", concat("landscape=", scratch / "fine.tif"));
  EXPECT_GE(overlap(5), 0.875);
}

TEST_F(Peers, CalibratedFireSizesMatchThoseOfMonchique) {
  scratch.write("case.yaml", concat("landscape: {file: ", data("monchique/landscape_2018.lcp"),
                                    ", custom_fuels: ", data("monchique/fmd_Portugal_Fernandes.fmd"),
                                    "}\nignitions: {random: 3000, density: ",
                                    data("monchique/ignition_probability.tif"), R"(}
wind: {mesh: 400 m}
weather:
  wind_speed: 20 km/h
  wind_from: NW
  moisture: {dead_1h: 6, dead_10h: 7, dead_100h: 8, live_herb: 60, live_woody: 90}
  duration: 48 h
)"));
  ASSERT_TRUE(succeeded(
      run_burnscape(scratch, {"calibrate", "case.yaml", "--sizes", data("monchique/fire_sizes.csv")})));
  ASSERT_TRUE(succeeded(
      run_burnscape(scratch, {"run", "case.yaml", "--set", "weather.scenarios=case-out/scenarios.csv",
                              "--set", "seed=2", "--set", "ignitions.random=30000"})));
  // The record rounds a quarter of its fires to 0 ha, but a simulated fire burns at least one 1 ha cell.
  std::vector<double> historical = read_fire_sizes({data("monchique/fire_sizes.csv"), ""});
  for (double& size_ha : historical) size_ha = std::max(size_ha, 1.0);
  const std::vector<double> ours = parse_csv(read_file(scratch / "case-out/fires.csv"))["area_ha"];
  const auto share_up_to = [](const std::vector<double>& sizes, double limit) {
    return static_cast<double>(std::ranges::count_if(sizes, [&](double size) { return size <= limit; })) /
           static_cast<double>(sizes.size());
  };
  double distance = 0;
  for (const double size_ha : historical) {
    for (const double limit : {size_ha - 0.5, size_ha})
      distance = std::max(distance, std::fabs(share_up_to(ours, limit) - share_up_to(historical, limit)));
  }
  EXPECT_LT(distance, 0.027);

  const Raster<double> probability = read_raster(scratch / "case-out/burn_probability.tif");
  const Raster<double> times = read_raster(data("monchique/times_burned.tif"));
  std::vector<Vec2> pairs;
  for_each_cell(times.box(), [&](Cell cell) {
    if (times[cell] >= 0 && probability[cell] >= 0) pairs.push_back({probability[cell], times[cell]});
  });
  const Vec2 mean =
      1 / static_cast<double>(pairs.size()) * std::accumulate(pairs.begin(), pairs.end(), Vec2{});
  Vec2 squares;
  double product = 0;
  for (const Vec2 pair : pairs) {
    squares = squares + Vec2{std::pow(pair.x - mean.x, 2), std::pow(pair.y - mean.y, 2)};
    product += (pair.x - mean.x) * (pair.y - mean.y);
  }
  std::cout << "distance " << distance << ", correlation " << product / std::sqrt(squares.x * squares.y)
            << '\n';
  EXPECT_GT(product / std::sqrt(squares.x * squares.y), 0.53);
}

TEST_F(Peers, WindMatchesWindNinjaUnderItsConventions) {
  for (const auto& [name, folder, bound] : {std::tuple("big-butte", "big_butte", 5.5e-5),
                                            {"missoula", "missoula", 7e-5},
                                            {"bitterroot", "bitterroot", 9.5e-4}}) {
    run("wind", concat("wind-", name, ".yaml"));
    const Path theirs = data("wind") / folder;
    const Raster<Vec2> expected = read_wind(theirs / "windninja_speed.tif", theirs / "windninja_from.tif");
    const Raster<Vec2> found = read_wind(scratch / "wind_speed.tif", scratch / "wind_from.tif");
    ASSERT_EQ(found.box(), expected.box());
    EXPECT_LT(length(read_grid(scratch / "wind_speed.tif").north_west -
                     read_grid(theirs / "windninja_speed.tif").north_west),
              0.01);
    std::cout << name << ": " << relative_rms(found, expected) << '\n';
    EXPECT_LE(relative_rms(found, expected), bound) << name;
  }
}

TEST_F(Peers, WindIsNearTheMastsOnAskervein) {
  std::istringstream lines(read_file(data("askervein/points.asc")));
  std::vector<std::pair<Vec2, double>> masts;
  Vec2 point;
  for (double measured = 0, distance = 0; lines >> point.x >> point.y >> measured >> distance;)
    masts.emplace_back(point, measured);
  run("wind", "wind-askervein.yaml");
  EXPECT_LE(error_at(masts, 40), 1.865);
  run("wind", "wind-askervein.yaml", "wind.lee=true");
  EXPECT_LE(error_at(masts, 40), 1.67);
}

TEST_F(Peers, WindWithALeeIsNearerThanWindNinjasToTheMastsOnBigSouthernButte) {
  scratch.write("case.yaml", concat("landscape: {elevation: ", data("wind/big_butte/dem.tif"), R"(}
weather: {wind_height: 3.3 m}
wind: {mesh: 60 m, vegetation: grass, output_height: 3.3 m}
)"));
  std::map<std::string, double> mean_errors;
  for (const auto& [sector, on_map] : {std::pair("southwest", 34), {"northeast", 36}}) {
    std::string text = read_file(data("wind/big-butte-masts") / concat(sector, ".csv"));
    std::ranges::replace(text, ',', ' ');
    std::istringstream lines(text.substr(text.find('\n')));
    std::vector<std::pair<Vec2, double>> masts;
    Words open_wind;
    std::string name;
    Vec2 point;
    for (double speed = 0, from = 0, readings = 0;
         lines >> name >> point.x >> point.y >> speed >> from >> readings;) {
      masts.emplace_back(point, speed);
      if (name == "R2")
        open_wind = {concat("weather.wind_speed=", speed, " m/s"), concat("weather.wind_from=", from)};
    }
    for (const char* setting : {"wind.lee=true", "wind.conventions=windninja"}) {
      run_own("wind", {open_wind.at(0), open_wind.at(1), setting});
      mean_errors[setting] += error_at(masts, on_map) / 2;
    }
  }
  EXPECT_LE(mean_errors["wind.lee=true"], 0.92 * mean_errors["wind.conventions=windninja"]);
}

TEST_F(Peers, SlopeWindsMatchWindNinjasByDayAndByNight) {
  scratch.write("case.yaml", concat("landscape: {elevation: ", data("wind/missoula/dem.tif"), R"(}
north: grid
weather: {wind_speed: 2 m/s, wind_from: 222.830656, utc_offset: -6}
wind: {conventions: windninja, mesh: 200 m, vegetation: trees, diurnal: true}
)"));
  const auto theirs = [](const std::string& name) {
    return read_wind(data("wind/diurnal") / (name + "_speed.tif"),
                     data("wind/diurnal") / (name + "_from.tif"));
  };
  for (const auto& [name, clock, celsius] : {std::tuple("day", "14:00", 30), {"night", "03:00", 12}}) {
    run_own("wind",
            {concat("weather.start=2020-08-15 ", clock), concat("weather.temperature=", celsius, " C")});
    const double share =
        relative_rms(read_wind(scratch / "wind_speed.tif", scratch / "wind_from.tif"), theirs(name)) /
        relative_rms(theirs("off"), theirs(name));
    std::cout << name << ": " << share << " of the effect\n";
    EXPECT_LE(share, 0.035);
  }
}

TEST_F(Peers, ConditionedMoisturesAndRatesMatchFlamMaps) {
  import_run("dead-fuel-moisture/flammap/2427464Cmd.txt");
  run_own("behavior", {});
  const auto theirs = [](const std::string& name) {
    return read_raster(data("dead-fuel-moisture/flammap") / ("test_" + name + ".tif"));
  };
  const Raster<double> rates = theirs("SPREADRATE");
  const auto where_burning = [&](const Raster<double>& map) {
    std::vector<double> values;
    for_each_cell(rates.box(), [&](Cell cell) {
      if (rates[cell] > 0) values.push_back(map[cell]);
    });
    return values;
  };
  for (const auto& [hours, bound] : {std::pair(1, 0.47), {10, 0.66}, {100, 0.55}}) {
    const std::vector<double> found = where_burning(read_raster(scratch / concat("dead_", hours, "h.tif")));
    const std::vector<double> expected = where_burning(theirs(concat("FUELMOISTURE", hours)));
    const double squares =
        std::inner_product(found.begin(), found.end(), expected.begin(), 0.0, std::plus<>(),
                           [](double ours, double fraction) { return std::pow(ours - 100 * fraction, 2); });
    EXPECT_LE(std::sqrt(squares / static_cast<double>(found.size())), bound) << hours;
  }
  const auto median_of = [&](const Raster<double>& map) {
    std::vector<double> values = where_burning(map);
    std::ranges::sort(values);
    return values[values.size() / 2];
  };
  EXPECT_NEAR(median_of(read_raster(scratch / "spread_rate.tif")) / median_of(rates), 1, 0.014);
}

TEST_F(Peers, AFireOfFourDaysMatchesAConvergedFarsite) {
  import_run("farsite-runs/command.txt");
  const Words plain{"weather.conditioning=false", "fire.acceleration=false"};
  for (const auto& [name, settings, least_overlap, most_area] :
       {std::tuple("arrival_time_15m.tif", Words{}, 0.92, 1.05),
        {"arrival_time_plain_15m.tif", plain, 0.94, 1.06},
        {"arrival_time_surface_15m.tif", {plain[0], plain[1], "fire.crown=none"}, 0.97, 1.02}}) {
    run_own("run", settings);
    const Raster<double> ours = read_raster(scratch / "arrival_time.tif");
    const Raster<double> theirs = read_raster(data("farsite-runs") / name);
    const auto area_of = [](const Raster<double>& map) {
      return static_cast<double>(
          std::ranges::count_if(map.values(), [](double minutes) { return minutes >= 0; }));
    };
    std::cout << name << ": " << area_of(ours) / area_of(theirs) << ", " << overlap(ours, theirs) << '\n';
    EXPECT_GE(overlap(ours, theirs), least_overlap) << name;
    EXPECT_THAT(area_of(ours) / area_of(theirs), ::testing::AllOf(::testing::Ge(1), ::testing::Le(most_area)))
        << name;
  }
}

TEST_F(Peers, AnAtmFromAnotherMachineIsRead) {
  scratch.write("case.yaml",
                concat("landscape: ", data("flatland/flatland.lcp"),
                       "\nwind: {model: grids, grids: ", data("flatland/flatland_3mph60deg7hr.atm"), "}"));
  ASSERT_TRUE(succeeded(run_burnscape(scratch, {"wind", "case.yaml"})));
  EXPECT_NEAR((read_raster(scratch / "case-out/wind_speed.tif")[{70, 70}]), 2.99 * 0.44704, 0.01);
  EXPECT_NEAR((read_raster(scratch / "case-out/wind_from.tif")[{70, 70}]), 60, 0.01);
}

TEST_F(Peers, CountsMatchShortestPathsOverAllShortLinks) {
  run("run", "bitterroot-uniform.yaml");
  const Raster<double> found = read_raster(scratch / "burn_count.tif");
  const Raster<double> expected = read_raster(data("bitterroot/reference_burn_count.tif"));
  double total = 0;
  double minima = 0;
  double maxima = 0;
  for_each_cell(found.box(), [&](Cell cell) {
    total += found[cell];
    minima += std::min(found[cell], expected[cell]);
    maxima += std::max(found[cell], expected[cell]);
  });
  std::cout << "total " << total / 4087916 << ", overlap " << minima / maxima << '\n';
  EXPECT_NEAR(total / 4087916, 1, 0.0195);
  EXPECT_GE(minima / maxima, 0.981);
}

}  // namespace
}  // namespace burnscape::test
