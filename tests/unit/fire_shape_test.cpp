#include <gtest/gtest.h>

#include <random>

#include "kernels/spread/stencil_table.hpp"
#include "tests/support/fires.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

/// Model 4 is the one whose wind limit no test reaches.
constexpr int chaparral = 4;

/// The wind at 20 ft that gives chaparral a length to breadth, by bisection.
double wind_kmh_for(double wanted) {
  double low = 0;
  double high = 200;
  while (high - low > 1e-6) {
    const double middle = (low + high) / 2;
    const float midflame_ms = static_cast<float>(middle * units::km_per_hour) *
                              wind_adjustment<float>(6, {}, FireConventions::flammap);
    (length_to_breadth(midflame_ms) < wanted ? low : high) = middle;
  }
  return high;
}

/// Cells in both over cells in either, for a fire whose head runs some cells over a plane.
double overlap_with_ellipse(double wind_kmh, double wind_from_deg, Vec2f gradient = {},
                            FireMethod method = FireMethod::travel_time, int run = 150) {
  const LandCell land{.ground = Ground::mapped, .fuel = chaparral, .gradient = gradient};
  const ComputedLandscape plane({321, 321, 30, {}, ""}, [&](Cell) { return land; });
  const Cell origin{160, 160};
  SpreadProblem problem = dry_problem(plane, wind_kmh, wind_from_deg, 0);
  problem.duration_s = duration_of_run(problem, origin, run);
  problem.method = method;
  return ExactEllipse(problem, origin).overlap(burn_from(problem, origin));
}

class EllipseOverlap : public ::testing::TestWithParam<double> {};

TEST_P(EllipseOverlap, HoldsAllRoundTheCompass) {
  const double wind_kmh = wind_kmh_for(GetParam());
  std::vector<double> directions{0, 45, 90, 135, 180, 225, 270, 315};
  for (int step = 0; step < 50; ++step) directions.push_back(1.5 + 7.2 * step);
  const std::map<double, double> documented{{1, 0.985}, {1.5, 0.9825}, {3, 0.9795}, {5, 0.972}, {8, 0.961}};
  double worst = 1;
  for (const double from_deg : directions) {
    const double overlap = overlap_with_ellipse(wind_kmh, from_deg);
    EXPECT_GE(overlap, documented.at(GetParam())) << "wind from " << from_deg;
    worst = std::min(worst, overlap);
  }
  std::cout << "worst overlap " << worst << '\n';
}
INSTANTIATE_TEST_SUITE_P(LengthToBreadth, EllipseOverlap, ::testing::Values(1, 1.5, 3, 5, 8));

TEST(FireShape, IsTheProjectedEllipseOnTiltedPlanes) {
  for (int uphill_deg = 10; uphill_deg < 360; uphill_deg += 50) {
    EXPECT_GE(overlap_with_ellipse(25, 1.7 * uphill_deg, narrow(0.7 * math::toward(uphill_deg))), 0.96)
        << uphill_deg;
  }
}

TEST(LevelSet, BurnsTheExactEllipseOnLevelAndTiltedPlanes) {
  for (const auto& [ratio, documented] :
       std::map<double, double>{{1, 0.99}, {1.5, 0.985}, {3, 0.985}, {5, 0.975}, {8, 0.945}}) {
    double worst = 1;
    for (const double from_deg : {0, 20, 135})
      worst = std::min(worst, overlap_with_ellipse(wind_kmh_for(ratio), from_deg, {}, FireMethod::level_set,
                                                   ratio > 2 ? 100 : 40));
    std::cout << "length to breadth " << ratio << ": worst overlap " << worst << '\n';
    EXPECT_GE(worst, documented);
  }
  EXPECT_GE(overlap_with_ellipse(15, 100, narrow(0.7 * math::toward(210)), FireMethod::level_set, 60), 0.96);
}

TEST(LevelSet, AgreesWithTravelTimeOnPatchyFuelUnderATurningWindAndBetterOnFinerCells) {
  std::map<int, double> mean_overlaps;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    for (const int fineness : {1, 2}) {
      const auto landscape =
          synthetic::patchy_landscape({160 * fineness, 160 * fineness, 30.0 / fineness, seed});
      Cell origin{80, 80};
      const auto coarse = synthetic::patchy_landscape({160, 160, 30, seed});
      const auto is_in_shrubs = [&] {
        return std::ranges::all_of(coarse->read(Box::of(origin).grown(1)).values(),
                                   [](const LandCell& land) { return land.fuel == 122; });
      };
      while (!is_in_shrubs())
        origin = {60 + (origin.column + 21) % 40,
                  60 + (origin.row + 21 + (origin.column == 60 ? 1 : 0)) % 40};
      origin = {origin.column * fineness, origin.row * fineness};
      SpreadProblem problem = with_turning_wind(
          dry_problem(*landscape, 20, 70.0 * static_cast<double>(seed), 6 * units::hour), 6, 40);
      const Raster<float> by_travel_time = burn_from(problem, origin);
      problem.method = FireMethod::level_set;
      const double overlap = test::overlap(by_travel_time, burn_from(problem, origin));
      const auto cells =
          std::ranges::count_if(by_travel_time.values(), [](float minutes) { return minutes >= 0; });
      std::cout << "seed " << seed << ", " << cells << " cells of " << 30 / fineness << " m: overlap "
                << overlap << '\n';
      EXPECT_GT(cells, 500);
      EXPECT_GT(overlap, fineness == 1 ? 0.93 : 0.97);
      mean_overlaps[fineness] += overlap / 4;
    }
  }
  EXPECT_GT(mean_overlaps[2], mean_overlaps[1] + 0.01);
}

class FireBreak : public ::testing::TestWithParam<FireMethod> {};
INSTANTIATE_TEST_SUITE_P(Method, FireBreak,
                         ::testing::Values(FireMethod::travel_time, FireMethod::automaton,
                                           FireMethod::level_set),
                         [](const auto& method) {
                           return (std::array{"TravelTime", "Automaton", "LevelSet"}[method.index]);
                         });

TEST_P(FireBreak, OneCellStopsFireAtAnyAngle) {
  std::mt19937 random(4);
  for (int angle_deg = 0; angle_deg < 360;
       angle_deg += GetParam() == FireMethod::level_set ? 45 + 20 * (angle_deg / 90) : 5) {
    // The thinnest wall, whose cells may touch only at corners.
    const Vec2 normal = math::toward(angle_deg);
    const double thickness = std::max(std::fabs(normal.x), std::fabs(normal.y));
    const auto depth = [&](Cell cell) {
      return (dot(normal, Vec2{cell.column - 32.0, 32.0 - cell.row}) - 6.3) / thickness;
    };
    const ComputedLandscape walled({64, 64, 30, {}, ""}, [&](Cell cell) {
      return LandCell{Ground::mapped, depth(cell) >= 0 && depth(cell) < 1 ? 91 : chaparral};
    });
    const auto wind_kmh = static_cast<double>(random() % 90);
    const double from_deg = angle_deg + 120.0 + static_cast<double>(random() % 120);
    SpreadProblem problem =
        dry_problem(walled, wind_kmh, from_deg, (GetParam() == FireMethod::level_set ? 3 : 18) * units::hour);
    problem.method = GetParam();

    const Raster<float> arrival = burn_from(problem, {32, 32});
    int before = 0;
    int beyond = 0;
    for_each_cell(arrival.box(),
                  [&](Cell cell) { (depth(cell) < 0 ? before : beyond) += arrival[cell] >= 0 ? 1 : 0; });
    EXPECT_GT(before, 500) << angle_deg;
    EXPECT_EQ(beyond, 0) << angle_deg;
  }
}

TEST(Links, PiecesAreTheCellsUnderTheLine) {
  const StencilTable& table = stencil_table();
  constexpr int samples = 20000;
  for (const LinkShape& shape : table.shapes) {
    Raster<int> under(Box::of({0, 0}).grown(longest_link));
    for (int sample = 0; sample < samples; ++sample) {
      const double at = (sample + 0.5) / samples;
      ++under[{static_cast<int>(std::lround(at * shape.columns)),
               static_cast<int>(std::lround(at * shape.rows))}];
    }
    float total = 0;
    for (const LinkPiece& piece : std::span(table.pieces).subspan(shape.first_piece, shape.piece_count)) {
      ASSERT_NEAR((piece.share * samples), (under[{piece.columns, piece.rows}]), 1.5);
      total += piece.share;
    }
    ASSERT_NEAR(total, 1, 1e-5);
  }
}

}  // namespace
}  // namespace burnscape::test
