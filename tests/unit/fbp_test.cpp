#include <random>

#include "api/burnscape.hpp"
#include "io/tables/table.hpp"
#include "model/fire_weather.hpp"
#include "solvers/behavior/fbp_weather.hpp"
#include "tests/support/files.hpp"

namespace burnscape::test {
namespace {

/// These tests read the tables of the R package cffdrs, which are rounded to four digits.
class Cffdrs : public SharedDataTest {
 protected:
  static std::string path_of(const std::string& name) {
    return (shared_folder() / "data/fbp/cffdrs" / (name + ".csv")).string();
  }
  static Table open(const std::string& name, const std::optional<std::string>& text = {}) {
    const auto any_header = [](const Header& header) { return header.names().size() > 1; };
    return text ? Table({name}, *text, any_header, "") : Table({path_of(name)}, any_header, "");
  }
  static void expect_close(double found, double expected, const Table& table, const std::string& column,
                           double slack = 0) {
    EXPECT_NEAR(found, expected, 5.1e-4 * std::fabs(expected) + 1.1e-6 + slack)
        << column << " on line " << table.line() << " of " << table.file().path;
  }

  static void expect_table(const std::string& input, const std::string& output, TableSystem system) {
    Table found = open(output, behavior_table(path_of(input), FireConventions::flammap, system));
    Table expected = open(output);
    ASSERT_EQ(found.header().names(), expected.header().names());
    while (expected.next_row()) {
      ASSERT_TRUE(found.next_row());
      for (std::size_t column = 0; const std::string& name : expected.header().names()) {
        // The package subtracts degrees from radians in these.
        const bool is_wrong = is_among(name, {"tros", "trost", "tcfb", "tfi", "ttfc", "tti"});
        if (name == "fd") {
          EXPECT_EQ(found.text(column), expected.text(column));
        } else if (!is_wrong) {
          expect_close(found.number(column), expected.number(column), expected, name);
        }
        ++column;
      }
    }
  }

  /// A Sweep is one row of a table that runs through a function's inputs, impossible ones too.
  struct Sweep {
    const Table& table;
    double operator[](const char* name) const { return table.number(table.column(name)); }
    [[nodiscard]] FbpType type() const {
      return static_cast<FbpType>(
          fbp_type_of(fbp_fuel_named(table.text(table.column("fueltype"))).value_or(0)));
    }
    [[nodiscard]] FwiWeather weather() const {
      return {(*this)["temp"], (*this)["rh"], table.header().find({"ws"}) ? (*this)["ws"] : 0,
              (*this)["prec"]};
    }
    [[nodiscard]] double latitude() const {
      return table.text(table.column("lat.adjust")) == "TRUE" ? (*this)["lat"] : 46;
    }
    /// Returns the row's fuel, with its stated consumption and crown base.
    [[nodiscard]] FbpCell<double> cell(double ffmc) const {
      auto [spread, load] = fbp_fuel_in<double>(
          type(), ffmc, (*this)["bui"], {(*this)["cc"] / 100, (*this)["pc"] / 100, (*this)["pdf"] / 100});
      load.surface_kg_m2 = load.hardwood_kg_m2 = (*this)["sfc"];
      load.crown_base_m = (*this)["cbh"];
      return {spread, load, (*this)["fmc"]};
    }
    [[nodiscard]] bool is_possible() const {
      const std::map<std::string, Vec2> limits{{"rh", {0, 100}},  {"prec", {0, 1e4}}, {"ws", {0, 1e4}},
                                               {"wsv", {0, 1e4}}, {"ffmc", {1, 101}}, {"ffmc_yda", {0, 101}},
                                               {"pc", {0, 100}},  {"pdf", {0, 100}},  {"cc", {0, 100}},
                                               {"fmc", {0, 500}}};
      return table.text(table.header().names().size() - 1) != "NA" &&
             (!table.header().find({"fueltype"}) || type() != FbpType::none) &&
             std::ranges::all_of(limits, [&](const auto& limit) {
               const ColumnIndex column = table.header().find({limit.first});
               return !column ||
                      (table.number(*column) >= limit.second.x && table.number(*column) <= limit.second.y);
             });
    }
  };

  /// Compares `value_of(row)` with a column, by default the last, in the possible rows for which it gives
  /// anything.
  static void expect_sweep(const std::string& name,
                           const std::function<std::optional<double>(const Sweep&)>& value_of,
                           const char* column = nullptr,
                           const std::function<double(const Sweep&)>& slack = {}) {
    Table table = open(name);
    int compared = 0;
    while (table.next_row()) {
      const std::optional<double> value = Sweep{table}.is_possible() ? value_of({table}) : std::nullopt;
      if (!value) continue;
      expect_close(*value,
                   table.number(column != nullptr ? table.column(column) : table.header().names().size() - 1),
                   table, name, slack ? slack({table}) : 0);
      ++compared;
    }
    EXPECT_GT(compared, 300) << name;
  }
};

TEST_F(Cffdrs, TheTablesMatchWithinTheirRounding) {
  expect_table("test_fbp", "fbp_06", TableSystem::fbp);
  expect_table("test_fwi", "fwi_01", TableSystem::fwi);
  Table first = open("fbp", behavior_table(path_of("test_fbp"), FireConventions::flammap, TableSystem::fbp));
  first.next_row();
  EXPECT_NEAR(first.number(first.column("tros")), 0.226, 0.001);
}

TEST_F(Cffdrs, TheCodesMatchTheSweeps) {
  expect_sweep("FineFuelMoistureCode",
               [](const Sweep& row) { return next_daily_ffmc(row["ffmc_yda"], row.weather()); });
  expect_sweep("DuffMoistureCode", [](const Sweep& row) {
    return next_dmc(row["dmc_yda"], row.weather(), static_cast<int>(row["mon"]), row.latitude());
  });
  expect_sweep("DroughtCode", [](const Sweep& row) {
    return next_dc(row["dc_yda"], row.weather(), static_cast<int>(row["mon"]), row.latitude());
  });
  expect_sweep("InitialSpreadIndex", [](const Sweep& row) {
    const double fwi_factor = std::exp(0.05039 * row["ws"]);
    const bool is_fbp = row.table.text(row.table.column("fbpmod")) == "TRUE";
    return is_fbp ? fbp_air(row["ffmc"]).calm_isi * FbpCell<double>::wind_factor(row["ws"], fwi_factor)
                  : initial_spread_index(row["ffmc"], row["ws"]);
  });
}

TEST_F(Cffdrs, FireBehaviourMatchesTheSweeps) {
  expect_sweep("SurfaceFuelConsumption", [](const Sweep& row) {
    const auto [spread, load] = fbp_fuel_in<double>(
        row.type(), row["ffmc"], row["bui"], {.conifer = row["pc"] / 100, .grass_load_kg_m2 = row["gfl"]});
    return FbpCell<double>{spread, load, 100}.burn(fbp_air(90), {}, {}).surface_kg_m2;
  });
  expect_sweep("LengthToBreadthRatio", [](const Sweep& row) {
    return FbpCell<double>{fbp_fuel_in<double>(row.type(), 90, 50, {}).spread}.length_to_breadth(row["wsv"]);
  });
  // With no fuel consumed and no crown base, the package divides 0 by 0 for C-6.
  const auto if_defined = [](const Sweep& row, double value) {
    return row.type() != FbpType::c6 || row["sfc"] > 0 ? std::optional(value) : std::nullopt;
  };
  expect_sweep("RateOfSpread", [&](const Sweep& row) {
    return row["isi"] > 0 ? if_defined(row, row.cell(90).burn(fbp_air(90), {}, {}, row["isi"]).rate)
                          : std::nullopt;
  });
  expect_sweep("BackRateOfSpread", [&](const Sweep& row) {
    const double rate = row.cell(row["ffmc"]).burn(fbp_air(row["ffmc"]), {0, row["wsv"]}, {}).back_rate;
    // The package raises a rate of 0 to 0.000001 before the buildup effect, which stays under 1.3.
    return rate == 0 && row["backrateofspread"] < 1.3e-6 ? std::nullopt : if_defined(row, rate);
  });
  const auto net_wind = [&](const Sweep& row) -> std::optional<double> {
    const auto along = [&](const char* radians) {
      return Vec2{std::sin(row[radians]), std::cos(row[radians])};
    };
    const FbpCell<double> cell = row.cell(row["ffmc"]);
    // The package raises a rate of 0 to 0.000001, from which it gets a slope's wind that means nothing.
    if (cell.spread.factor == 0 || row["gs"] == 0) return std::nullopt;
    return if_defined(
        row, length(cell.burn(fbp_air(row["ffmc"]), row["ws"] * along("waz"), row["gs"] / 100 * along("saz"))
                        .net_wind_kmh));
  };
  // The table rounds its input directions too, by up to 0.0005 radians.
  expect_sweep("Slope", net_wind, "wsv", [](const Sweep& row) { return 5e-4 * row["ws"]; });
  expect_sweep("FoliarMoistureContent", [](const Sweep& row) -> std::optional<double> {
    if (row.table.text(row.table.column("fmco")) != "NA" || row["dj"] == 0 || row["long"] < 0)
      return std::nullopt;
    FbpFoliage foliage = fbp_foliage({row["long"], row["lat"]}, row["dj"]);
    if (row["d0"] > 0) foliage.lowland_dip = static_cast<float>(row["d0"]);
    if (row["d0"] != std::round(row["d0"]) || row["lat"] <= 0) return std::nullopt;
    return foliage.percent_at(static_cast<float>(row["d0"] > 0 ? 0 : row["elv"]));
  });
}

TEST(FbpFuels, EveryStandardCodeHasANameThatReadsBack) {
  int codes = 0;
  for (int code = 0; code <= highest_fbp_code; ++code) {
    const std::optional<int> fuel = fbp_fuel_of_code(code);
    if (!fuel) continue;
    ++codes;
    EXPECT_EQ(fbp_fuel_named(name_of_fbp_fuel(*fuel)), fuel) << code;
  }
  EXPECT_EQ(codes, 22 + 6 + 6 * 99);
  EXPECT_EQ(fbp_fuel_named(" m-1/M-2 (05 PC)"), fbp_fuel_of_code(605));
  for (const char* name : {"C-8", "C-2 (40 PC)", "M-1 (40 PDF)", "M-1 (101 PC)", "M-1 (", ""})
    EXPECT_FALSE(fbp_fuel_named(name)) << name;
}

TEST(Fbp, ARunGivesTheBitsOfItsCellsAndTheDigitsOfDoublePrecision) {
  std::mt19937 random(4);
  const auto within = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 500; ++trial) {
    const FireCodes codes{within(70, 99), within(5, 200), within(90, 250)};
    const Case settings{.weather = {.foliage_place = Vec2{-115, 52}}};
    const FbpWeather weather(settings, {.codes = codes});
    LandRun land;
    Vector2<Floats> wind_ms;
    for (int cell = 0; cell < run_cells; ++cell) {
      const auto type = static_cast<FbpType>(random() % fbp_type_count);
      const float steepness = random() % 4 == 0 ? 0 : 0.7F;
      land.set(cell, {Ground::mapped, type == FbpType::none ? 99 : fbp_fuel(type), within(0, 2000),
                      steepness * Vec2f{within(-1, 1), within(-1, 1)}});
      wind_ms.x[cell] = within(-15, 15);
      wind_ms.y[cell] = within(-15, 15);
    }
    const FireRun run = weather.model.head_fires(land, wind_ms);
    for (int cell = 0; cell < run_cells; ++cell) {
      const CellSite site = site_at({}, land, wind_ms, cell);
      const HeadFire fire = weather.model.head_fire(site);
      const HeadFire in_run = fire_at(run, cell);
      pair_fire_members(in_run, fire, [&](auto one, auto other) {
        ASSERT_EQ(one, other) << name_of_fbp_fuel(site.land.fuel);
      });
      const auto [spread, load] =
          fbp_fuel_in<double>(static_cast<FbpType>(fbp_type_of(site.land.fuel)), codes.ffmc, codes.bui, {});
      const double exact =
          FbpCell<double>{spread, load, weather.model.foliage.percent_at(site.land.elevation_m)}
              .burn(fbp_air(codes.ffmc), 3.6 * widen(site.wind_20ft_ms), widen(site.land.gradient))
              .rate;
      ASSERT_NEAR(60.0 * fire.rate_ms, exact, 3e-4 * exact + 1e-7);
    }
  }
}

TEST(Fbp, AspenInLeafBurnsOnlyInDroughtAndAtAFifthOfItsRate) {
  const auto factor = [](FbpType type, double bui) {
    return fbp_fuel_in<double>(type, 90, bui, {.green_up = 1}).spread.factor;
  };
  EXPECT_EQ(factor(FbpType::d1_d2, 79), 0);
  EXPECT_DOUBLE_EQ(factor(FbpType::d1_d2, 80), 0.2 * factor(FbpType::d1, 80));
}

TEST(FireWeather, TheDailyCodesOfAStreamAdvanceAtNoonWithTheRainSinceTheLast) {
  WeatherStream stream;
  const double july = midnight_of(2020, 7, 1).value_or(0);
  for (int hour = 0; hour < 48; ++hour) {
    stream.timestamps_s.push_back(july + hour * units::hour);
    stream.rows.push_back(
        {.wind_speed_ms = 5, .air = {10 + hour / 2.0, 40}, .rain_cm = hour == 13 || hour == 30 ? 0.3 : 0});
  }
  advance_codes(stream, {85, {}, 30, 300}, 55, 1);
  const double dmc = next_dmc(30, {16, 40}, 7, 55);
  const double dc = next_dc(300, {16, 40}, 7, 55);
  EXPECT_EQ(stream.rows[0].codes.ffmc, 85);
  EXPECT_EQ(stream.rows[11].codes.bui, buildup_index(30, 300));
  EXPECT_EQ(stream.rows[35].codes.bui, buildup_index(dmc, dc));
  EXPECT_DOUBLE_EQ(stream.rows[36].codes.bui,
                   buildup_index(next_dmc(dmc, {28, 40, 0, 6}, 7, 55), next_dc(dc, {28, 40, 0, 6}, 7, 55)));
  EXPECT_LT(stream.rows[13].codes.ffmc, 60);
  // Van Wagner's hourly rate is a tenth of the daily one, to within a part in 290.
  double hourly = 70;
  for (int hour = 0; hour < 10; ++hour) hourly = next_hourly_ffmc(hourly, {25, 30, 15}, 1);
  EXPECT_NEAR(hourly, next_daily_ffmc(70, {25, 30, 15}), 0.05);
}

}  // namespace
}  // namespace burnscape::test
