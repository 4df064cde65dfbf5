#include <gtest/gtest.h>

#include "plan/ignition_list.hpp"
#include "tests/support/fires.hpp"

namespace burnscape::test {
namespace {

/// Returns the minutes at which a fire from some cells reaches one 100 cells to the east, in a west wind.
double minutes_to_east(const LandscapeSource& landscape, Box ignited, bool accelerates) {
  SpreadProblem problem = dry_problem(landscape, 25, 270, 12 * units::hour);
  if (accelerates) problem.accelerate();
  std::vector<FeatureCell> cells;
  for_each_cell(ignited, [&](Cell cell) { cells.push_back({0, cell}); });
  const Tally tally = burn_all(*make_cpu_engine(problem, {1, true}), IgnitionList(cells));
  EXPECT_EQ((tally.arrivals.at(0).minutes[{ignited.west, ignited.north}]), 0);
  return tally.arrivals.at(0).minutes[{110, 20}];
}

double lag_min(int west_fuel, int east_fuel, Box ignited) {
  const ComputedLandscape landscape({130, 41, 30}, [=](Cell cell) {
    return LandCell{Ground::mapped, cell.column < 14 ? west_fuel : east_fuel};
  });
  return minutes_to_east(landscape, ignited, true) - minutes_to_east(landscape, ignited, false);
}

constexpr Box fire_line{10, 5, 11, 36};

TEST(Acceleration, ALineInUniformFuelStartsAtItsSteadyRate) { EXPECT_EQ(lag_min(102, 102, fire_line), 0); }

TEST(Acceleration, AFrontSlowsAtOnce) { EXPECT_EQ(lag_min(104, 102, fire_line), 0); }

TEST(Acceleration, APointLagsAsInFarsitesLaw) {
  // The law is integrated for a head of 3 m/min, whose fire has a perimeter of 20 m after it has run 5 m.
  constexpr double steady = 3;
  constexpr double step_min = 0.001;
  double rate = 0;
  double distance = 0;
  for (int step = 0; step < 100'000; ++step) {
    rate += (distance < 5 ? 0.115 : 0.3) * (steady - rate) * step_min;
    distance += rate * step_min;
  }
  EXPECT_NEAR(lag_min(102, 102, Box::of({10, 20})), 100 - distance / steady, 0.25);
}

TEST(Acceleration, AFrontThatMeetsFasterFuelLagsByOnceToTwiceTheLaw) {
  const auto rate_of = [](int fuel) {
    const ComputedLandscape plain({1, 1, 30}, [=](Cell) { return LandCell{Ground::mapped, fuel}; });
    return head_fire_of(dry_problem(plain, 25, 270, units::hour), {0, 0}).rate_ms;
  };
  const double exact_min = (1 - rate_of(186) / rate_of(102)) / 0.3;
  const double found_min = lag_min(186, 102, fire_line);
  std::cout << found_min << " min for " << exact_min << '\n';
  EXPECT_GT(exact_min, 2);
  EXPECT_GE(found_min, exact_min - 0.02);
  EXPECT_LE(found_min, 2 * exact_min + 0.02);
}

TEST(CrownFire, APassiveFireGainsNothingUphillAgainstTheWind) {
  int passive = 0;
  for (const float rise : {0.5F, 0.7F, 0.9F, 1.1F}) {
    for (const double wind_kmh : {10, 20, 30}) {
      const ComputedLandscape slope({1, 1, 30}, [=](Cell) {
        return LandCell{Ground::mapped, 165, 0, {0, rise}, {0.6F, 20, 0.5F, 0.08F}};
      });
      const auto fire_of = [&](double from_deg, CrownMethod crown) {
        return head_fire_of(dry_problem(slope, wind_kmh, from_deg, units::hour, crown), {0, 0});
      };
      const HeadFire against = fire_of(0, CrownMethod::scott_reinhardt);
      if (type_of(against) != FireType::passive || against.heading.y < 0) continue;
      ++passive;
      EXPECT_LE(against.rate_ms, fire_of(0, CrownMethod::none).rate_ms);
      EXPECT_GT(fire_of(180, CrownMethod::scott_reinhardt).rate_ms, against.rate_ms);
    }
  }
  EXPECT_GE(passive, 6);
}

}  // namespace
}  // namespace burnscape::test
