#include <gtest/gtest.h>

#include <random>

#include "base/calendar.hpp"
#include "base/units.hpp"
#include "kernels/moisture/stick.hpp"
#include "model/land_run.hpp"
#include "solvers/moisture/moisture_lattice.hpp"
#include "tests/support/files.hpp"

namespace burnscape::test {
namespace {

double time_of(const std::string& text) { return parse_timestamp(text).value_or(Timestamp{}).wall_s; }

TEST(Sun, StandsWhereTheAlmanacHasIt) {
  // This is the worked example of NREL's solar position algorithm (Reda and Andreas 2004), at Golden,
  // Colorado.
  const Sun sun = SunPath{39.742476, (7 - 105.1786 / 15) * units::hour}.at(time_of("2003-10-17 12:30") + 30);
  EXPECT_NEAR(std::acos(sun.up) / math::degree, 50.112, 0.15);
  EXPECT_NEAR(math::bearing_deg(sun.level), 194.340, 0.1);
  EXPECT_NEAR(length(sun.level), std::sqrt(1 - sun.up * sun.up), 1e-9);
  // At the June solstice the noon sun stands 23.44 degrees north of the equator.
  const Sun southern = SunPath{-35}.at(time_of("2021-06-21 12:02"));
  EXPECT_NEAR(std::asin(southern.up) / math::degree, 90 - 35 - 23.44, 0.02);
  EXPECT_GT(southern.level.y, 0.85);
}

using ForestServiceSticks = SharedDataTest;

TEST_F(ForestServiceSticks, AreMatchedThroughAWeekWithRain) {
  std::istringstream lines(read_file(shared_folder() / "data/dead-fuel-moisture/sticks/nelson07_series.csv"));
  std::string numbers;
  for (std::string line; std::getline(lines, line);) numbers += line.substr(line.find(',') + 1) + "\n";
  auto series = parse_csv(numbers);
  std::optional<Sticks> sticks;
  int compared = 0;
  for (std::size_t row = 0; row < series["stick_h"].size(); ++row) {
    const auto value = [&](const char* name) { return static_cast<float>(series[name][row]); };
    // No fuel model has 1000 h fuel, so there is no such stick.
    if (value("stick_h") == 1000) continue;
    const bool is_first = value("end_hour") == value("step_h");
    const StickWeather now{
        value("air_c"), value("rh_fraction"),
        is_first ? 0 : static_cast<float>(series["rain_cum_cm"][row] - series["rain_cum_cm"][row - 1]),
        each<Floats>(value("solar_wm2"))};
    if (is_first)
      value("stick_h") == 10 ? sticks.emplace(stick_10h, 0.06F, now) : sticks.emplace(stick_100h, 0.13F, now);
    if (!sticks) FAIL() << "the series does not begin with a first step";
    sticks->advance(now);
    // These bounds are 0.001 points.
    ASSERT_NEAR(sticks->mean_moisture()[0], value("mean_moisture"), 1e-5) << row;
    ASSERT_NEAR(sticks->equilibrium_moisture()[7], value("surface_emc"), 1e-5) << row;
    ++compared;
  }
  EXPECT_EQ(compared, 3 * (170 + 85));
}

TEST(Sticks, SettleAtTheirEquilibriumFromAboveAndBelow) {
  const StickWeather steady{25, 0.3F, 0, Floats{0, 100, 200, 300, 400, 500, 600, 700}};
  for (const float start : {0.02F, 0.2F, 0.5F}) {
    Sticks sticks(stick_10h, start, steady);
    for (int hour = 0; hour < 1500; ++hour) sticks.advance(steady);
    for (int lane = 0; lane < run_cells; ++lane) {
      EXPECT_NEAR(sticks.mean_moisture()[lane], sticks.equilibrium_moisture()[lane], 2e-4) << start;
      EXPECT_LT(sticks.mean_moisture()[lane], lane > 0 ? sticks.mean_moisture()[lane - 1] : 0.11);
    }
  }
}

TEST(Sticks, StayWithinTheirLimitsInAnyWeather) {
  std::mt19937 random(4);
  const auto within = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (const StickSize& size : {stick_10h, stick_100h}) {
    Sticks sticks(size, within(0.01F, 1), {10, 0.5F});
    for (int step = 0; step < 5000; ++step) {
      sticks.advance({within(-40, 50), within(0.001F, 0.99F),
                      step % 50 < 8 ? std::pow(within(0, 3), 3.0F) : 0,
                      within(0, 160) * Floats{0, 1, 2, 3, 4, 5, 6, 7}});
      ASSERT_EQ(bits_of((sticks.mean_moisture() > 0) & (sticks.mean_moisture() <= size.wettest) &
                        (sticks.equilibrium_moisture() >= 0) & (sticks.equilibrium_moisture() < 0.6F)),
                255)
          << step;
    }
  }
}

TEST(MoistureLattice, GivesNearlyWhatSticksAtTheCellItselfDo) {
  StationRecord record{{{time_of("2020-08-01 00:00")}}, 1500, {46}};
  ConditioningSpell& spell = record.spells.front();
  for (int hour = 0; hour < 120; ++hour) {
    const double warmth = std::sin((hour - 9) * math::pi / 12);
    spell.hours.push_back({22 + 9 * warmth, 0.35 - 0.2 * warmth, 0.2, hour == 20 ? 0.1 : 0});
  }
  spell.times_s = {spell.begin_s + 106.5 * units::hour, spell.begin_s + 111.5 * units::hour};
  const DeadMoistureSource source =
      conditioned_moisture(record, std::vector<Moisture>(fuel_numbers, {0.04, 0.06, 0.1}));
  std::mt19937 random(9);
  const auto within = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  double squares = 0;
  constexpr int trials = 200;
  for (int trial = 0; trial < trials; ++trial) {
    const int cover = trial % run_cells;
    const int time = trial / run_cells % 2;
    const LandCell land{Ground::mapped,
                        102,
                        within(800, 2400),
                        {within(-0.6F, 0.6F), within(-0.6F, 0.6F)},
                        {static_cast<float>(cover) / 7}};
    LandRun run;
    run.set(trial % 5, land);
    const MoistureRun found = source({.time_s = spell.times_s[time]})(run);
    const Vec2 tilt = -1 / std::sqrt(1.0 + dot(land.gradient, land.gradient)) * widen(land.gradient);
    const PackedMoisture own = condition_site(record, {land.elevation_m, tilt, 0.06, 0.1})[time][cover];
    for (const auto& [ours, packed] : {std::pair(found.dead_1h[trial % 5], own.dead_1h_and_10h & 0xFFFF),
                                       {found.dead_10h[trial % 5], own.dead_1h_and_10h >> 16},
                                       {found.dead_100h[trial % 5], own.dead_100h}})
      squares += std::pow(100 * (ours - packed_moisture_unit * static_cast<float>(packed)), 2);
  }
  std::cout << std::sqrt(squares / (3 * trials)) << " points RMS\n";
  EXPECT_LT(std::sqrt(squares / (3 * trials)), 0.07);
}

}  // namespace
}  // namespace burnscape::test
