#include <gtest/gtest.h>

#include <random>
#include <set>

#include "analysis/duration_fit.hpp"
#include "kernels/device/simd_target.hpp"
#include "plan/ignition_lattice.hpp"
#include "plan/ignition_list.hpp"
#include "solvers/reference/heap_engine.hpp"
#include "tests/support/fires.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

TEST(RoughMath, HasFourDigits) {
  for (int step = -1900; step <= 1900; ++step) {
    const float x = 0.01F * static_cast<float>(step);
    EXPECT_NEAR(math::rough_exp(x) / std::exp(x), 1, 1e-4) << x;
    EXPECT_NEAR(math::rough_log(std::exp(x)), x, 1e-4) << x;
  }
}

TEST(FloatMath, IsWithinAFewPartsInTenMillionAndTheSameInEveryLane) {
  for (int step = -4000; step <= 4000; ++step) {
    const float x = 0.005F * static_cast<float>(step);
    const auto power = static_cast<float>(std::exp(double{x}));
    EXPECT_NEAR(math::expf(x) / std::exp(double{x}), 1, 3e-7) << x;
    EXPECT_NEAR(math::logf(power), std::log(double{power}), 3e-7 * std::max(1.0F, std::fabs(x))) << x;
    EXPECT_EQ(math::powf(each<Floats>(power), each<Floats>(0.46F))[step & 7], math::powf(power, 0.46F));
  }
}

TEST(Embers, FlyAsFarAsInBehave) {
  // Behave's own test: 15 Engelmann spruce of 20 in and 30 ft, in 5 mph, spot to 0.181449 miles.
  const Plume plume = make_plume({30, 15, 20, 12.6, -0.256}, {5 * units::mile_per_hour, 0}, units::mile, 1);
  EXPECT_NEAR(plume.units_from(1) * plume.cells_per_unit.x, 0.181449, 2e-5);
}

TEST(Embers, BurnWhatDijkstraBurnsOnEveryTarget) {
  const auto landscape = synthetic::patchy_landscape({200, 150, 30, 3, 400, true});
  const Box grid = landscape->grid().box();
  const IgnitionLattice ignitions(grid, IgnitionsEvery{19});
  for (const double hours : {2, 19}) {
    SpreadProblem problem = dry_problem(*landscape, 50, 200, hours * units::hour, CrownMethod::finney);
    const std::int64_t without = burned_cells(burn_all(*make_cpu_engine(problem, {}), ignitions));
    problem.spotting = {1U << 29};
    const Tally expected = burn_all(*make_heap_engine(problem, {}), ignitions);
    EXPECT_GT(burned_cells(expected), without);
    const BurnOptions options{.threads = 2, .products = {{.flames = 0, .count = 3}, {2, {100, 400}}}};
    const Tally first = burn_all(*make_cpu_engine(problem, options), ignitions);
    EXPECT_EQ(difference(first, expected, grid), "");
    for (const std::string& target : simd_targets()) {
      use_simd_target(target);
      EXPECT_EQ(difference(burn_all(*make_cpu_engine(problem, options), ignitions), first, grid), "")
          << target;
    }
  }
}

TEST(Flames, FollowTheNormalRateOfTheExactEllipse) {
  const ComputedLandscape plain({241, 241, 30, {}, ""}, [](Cell) { return LandCell{Ground::mapped, 145}; });
  const Cell origin{120, 120};
  for (const double from_deg : {0, 65, 205}) {
    SpreadProblem problem = dry_problem(plain, 28, from_deg, 0);
    problem.duration_s = duration_of_run(problem, origin, 110);
    const HeadFire head = head_fire_of(problem, origin);
    const Tally tally = burn_all(*make_cpu_engine(problem, {.products = {{.flames = 0, .count = 1}}}),
                                 IgnitionList({{0, origin}}));
    const Raster<std::uint64_t> flames_cm = tally.layers.at(0).read(plain.grid().box());

    // Of a unit head rate, the half axes and the centre's advance.
    const double major = 1 / (1 + std::sqrt(1 - std::pow(head.length_to_breadth, -2)));
    const double minor = major / head.length_to_breadth;
    const double centre = 1 - major;
    double cells = 0;
    double errors = 0;
    double worst = 0;
    for_each_cell(flames_cm.box(), [&](Cell cell) {
      if (flames_cm[cell] == 0 || cell == origin) return;
      const Vec2 ray = unit(
          {static_cast<double>(cell.column - origin.column), static_cast<double>(origin.row - cell.row)});
      const double reach = minor * minor / (major - centre * dot(ray, widen(head.heading)));
      const Vec2 normal = unit({(reach * dot(ray, widen(head.heading)) - centre) / (major * major),
                                reach * cross(ray, widen(head.heading)) / (minor * minor)});
      const double rate = centre * normal.x + std::hypot(major * normal.x, minor * normal.y);
      const double error = 0.01 * static_cast<double>(flames_cm[cell]) /
                               surface_flame_m(static_cast<float>(rate) * head.intensity_w_m) -
                           1;
      worst = std::max(worst, std::fabs(error));
      ++cells;
      errors += std::fabs(error);
    });
    std::cout << "mean error " << errors / cells << ", worst " << worst << ", at length to breadth "
              << head.length_to_breadth << '\n';
    EXPECT_GT(cells, 2000);
    EXPECT_LT(worst, 0.36);
    EXPECT_LT(errors / cells, 0.048);
  }
}

TEST(Areas, OfOneLongRunAreThoseOfShorterRuns) {
  const auto landscape = synthetic::patchy_landscape({150, 150, 30, 4});
  const IgnitionLattice ignitions(landscape->grid().box(), IgnitionsEvery{21});
  const std::vector<double> times_s{60, 1000, 5000, 9000};
  const SpreadProblem problem = dry_problem(*landscape, 30, 40, 9000);
  const Tally longest =
      burn_all(*make_cpu_engine(problem, {.products = {.area_times_s = times_s}}), ignitions);
  for (std::size_t step = 0; step < times_s.size(); ++step) {
    const Tally shorter =
        burn_all(*make_heap_engine(dry_problem(*landscape, 30, 40, times_s[step]), {}), ignitions);
    for (std::size_t fire = 0; fire < shorter.fires.size(); ++fire)
      ASSERT_EQ(longest.areas.at(fire * times_s.size() + step).cells, shorter.fires[fire].cells);
  }
}

TEST(DurationFit, RecoversAKnownMix) {
  std::mt19937 random(3);
  const auto size_at = [&](int step) {
    return std::pow(3, step) * std::lognormal_distribution<>(0, 0.6)(random);
  };
  std::vector<double> historical(4000);
  for (std::size_t fire = 0; fire < historical.size(); ++fire)
    historical[fire] = size_at(fire % 4 == 0 ? 1 : 4);
  DurationFit fit(historical, 6);
  for (int fire = 0; fire < 30000; ++fire) fit.add(fire % 6, size_at(fire % 6), 1);
  const DurationMix mix = fit.fit();
  EXPECT_NEAR(mix.weights[1], 0.25, 0.03);
  EXPECT_NEAR(mix.weights[4], 0.75, 0.03);
  EXPECT_LT(mix.distance, 0.03);
}

}  // namespace
}  // namespace burnscape::test
