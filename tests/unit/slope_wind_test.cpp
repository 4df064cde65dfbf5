#include <gtest/gtest.h>

#include <random>

#include "base/calendar.hpp"
#include "model/lee.hpp"
#include "solvers/wind/diurnal_basis.hpp"
#include "solvers/wind/terrain_wind.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

TEST(Shadows, OfAWallAreAsLongAsTheSunIsLow) {
  constexpr Box box{0, 0, 61, 61};
  for (const double bearing_deg : {90, 120, 170, 215, 270, 340}) {
    const Vec2 toward = math::toward(bearing_deg);
    const bool runs_north = std::fabs(toward.x) > std::fabs(toward.y);
    const auto beyond_wall = [&](Cell cell) {
      return runs_north ? (30 - cell.column) / toward.x : (cell.row - 30) / toward.y;
    };
    const Raster<MeshGround> ground =
        tabulate(box, [&](Cell cell) { return MeshGround{beyond_wall(cell) == 0 ? 305.0F : 0}; });
    // The sun is 3 m up for every 10 m along, so the shadow is 10.17 columns long.
    const double size = std::hypot(1, 0.3);
    const Raster<std::uint8_t> shadows = shadows_on(ground, 100, {1 / size * toward, 0.3 / size});
    for_each_cell(box.grown(-12), [&](Cell cell) {
      EXPECT_EQ(shadows[cell] != 0, beyond_wall(cell) > 0 && beyond_wall(cell) < 10.17) << bearing_deg;
    });
  }
}

TEST(SlopeFlow, RunsUpALitSlopeAndDownADarkOneAsBuoyancyBalancesDrag) {
  const Raster<MeshGround> ramp = tabulate(
      {0, 0, 9, 41}, [](Cell cell) { return MeshGround{20.0F * static_cast<float>(40 - cell.row)}; });
  const auto flow_under = [&](const Sun& sun) {
    return thermal_columns(ramp, 100, {sun, 26.85, 0, 2, 6}, 1e-4, 1)[{4, 22}].flow;
  };
  // The sun is square to the slope, which falls 360 m to its foot.
  const double size = std::hypot(1, 0.2);
  const SlopeFlow day = flow_under({{0, -0.2 / size}, 1 / size, 1353});
  const double heat_w_m2 =
      0.425 * (0.75 * 960 + 5.31e-13 * std::pow(300, 6) - 5.67e-8 * std::pow(300, 4)) / 1.12;
  EXPECT_NEAR(std::hypot(day.level_ms.y, day.rise_ms),
              std::cbrt(9.81 * heat_w_m2 * 360 / (0.4 * 1.1614 * 1007 * 300)), 1e-3);
  EXPECT_NEAR(day.rise_ms / day.level_ms.y, 0.2, 1e-5);
  EXPECT_NEAR(day.top_m, 18, 1e-3);
  EXPECT_GT(day.level_ms.y, 0);
  EXPECT_LT(flow_under({{}, -1, 1353}).level_ms.y, -0.5);
}

TEST(DiurnalBasis, GivesEveryHourFromAFewSolves) {
  const auto alps = synthetic::patchy_landscape({120, 100, 60, 2, 1000});
  const Weather weather;
  const WindSettings settings;
  const WindInputs inputs{wind_mesh_for(alps->grid(), settings)};
  const auto solve = [&](const std::vector<FieldRecipe>& recipes) {
    std::vector<Raster<Vec2f>> fields;
    run_as_thread_ranks(1, [&](Communicator& comm) {
      Observer quiet;
      find_winds(
          comm, RowPartition({0, inputs.mesh.rows}), Executor(), {*alps, weather, settings, inputs}, recipes,
          [&](const WindField& field) { fields.push_back(field.velocity_ms); }, quiet);
    });
    return fields;
  };
  // The hours go twice round the clock, over a fortnight, in winds of 0.5 to 8 m/s.
  std::mt19937 random(2);
  const auto share = [&] { return static_cast<double>(random() % 1000) / 1000; };
  std::vector<Conditions> hours;
  hours.reserve(48);
  for (int step = 0; step < 48; ++step)
    hours.push_back({.wind_speed_ms = 0.5 + 7.5 * share(),
                     .wind_from_deg = 360 * share(),
                     .air = {10 + 25 * share()},
                     .time_s = midnight_of(2020, 8, 1).value_or(0) + (7 * step + 0.5) * units::hour,
                     .cloud_cover = 0.8 * share()});
  DiurnalBasis basis({45}, hours.front(), false, weather.wind_height_m,
                     typical_roughness(settings.vegetation));
  std::vector<FieldRecipe> direct;
  for (const Conditions& now : hours) {
    basis.include(now, false);
    direct.insert(direct.end(), {{open_wind_ms(now)},
                                 {open_wind_ms(now), basis.surface_weather_of(now)},
                                 {{}, basis.surface_weather_of(now), FieldRecipe::Kind::slope_flow}});
  }
  std::cout << basis.solves().size() << " solves\n";
  EXPECT_LE(basis.solves().size(), 20);
  const std::vector<Raster<Vec2f>> fields = solve(basis.solves());
  const std::vector<Raster<Vec2f>> exact = solve(direct);
  // These sum the squares at night, under a sun below 27 degrees, and under a higher one.
  std::array<double, 3> errors{};
  std::array<double, 3> effects{};
  std::array<double, 3> counts{};
  for (std::size_t hour = 0; hour < hours.size(); ++hour) {
    std::vector<WindTerm> terms = basis.wind_terms_of(hours[hour]);
    std::ranges::copy(basis.slope_terms_of(hours[hour]), std::back_inserter(terms));
    const double sun = basis.surface_weather_of(hours[hour]).sun.up;
    const int when = (sun > 0 ? 1 : 0) + (sun > 0.45 ? 1 : 0);
    for_each_cell(inputs.mesh.box(), [&](Cell column) {
      const Vec2 wanted = widen(exact[3 * hour + 1][column] + exact[3 * hour + 2][column]);
      Vec2 error = wanted;
      for (const WindTerm term : terms) error = error - term.factor * widen(fields[term.field][column]);
      errors[when] += dot(error, error);
      effects[when] += std::pow(length(wanted - widen(exact[3 * hour][column])), 2);
      ++counts[when];
    });
  }
  for (int when = 0; const double bound_ms : {0.125, 0.89, 0.19}) {
    const double error_ms = std::sqrt(errors[when] / counts[when]);
    std::cout << error_ms << " m/s, of " << std::sqrt(effects[when] / counts[when]) << '\n';
    EXPECT_LT(error_ms, bound_ms) << when;
    ++when;
  }
}

TEST(Lee, SlowsTheWindOnlyBehindSteepGroundAndOnItsCrest) {
  constexpr Box box{0, 0, 41, 3};
  const auto speed_at = [&](int column, float steepness, float solved_ms, Vec2 open_ms) {
    const Raster<Vec2f> ridge = tabulate(box, [&](Cell cell) {
      return Vec2f{100 * steepness * static_cast<float>(std::max(0, 8 - std::abs(cell.column - 20))), 1};
    });
    Raster<Vec2f> wind(box, {solved_ms, 0});
    shelter(wind, Raster<Vec2f>(box, {0, 1}), ridge, 100, open_ms);
    return wind[{column, 1}].x;
  };
  EXPECT_FLOAT_EQ(speed_at(24, 0.5F, 12, {9, 0}), 6);
  EXPECT_FLOAT_EQ(speed_at(24, 0.225F, 12, {9, 0}), 9);
  EXPECT_FLOAT_EQ(speed_at(20, 0.5F, 30, {9, 0}), 18);
  EXPECT_EQ(speed_at(24, 0.5F, 4, {9, 0}), 4);
  EXPECT_EQ(speed_at(24, 0.1F, 12, {9, 0}), 12);
  EXPECT_EQ(speed_at(16, 0.5F, 12, {9, 0}), 12);
  EXPECT_EQ(speed_at(36, 0.5F, 12, {9, 0}), 12);
  EXPECT_EQ(speed_at(24, 0.5F, 12, {-9, 0}), 12);
}

}  // namespace
}  // namespace burnscape::test
