#include <gtest/gtest.h>

#include <random>

#include "kernels/spread/stencil_table.hpp"
#include "tests/support/fires.hpp"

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
    const double midflame_ms = middle * units::km_per_hour * wind_adjustment(6, {}, FireConventions::flammap);
    (length_to_breadth(midflame_ms) < wanted ? low : high) = middle;
  }
  return high;
}

/// Cells in both over cells in either, for a fire whose head runs 150 cells over a plane.
double overlap_with_ellipse(double wind_kmh, double wind_from_deg, Vec2f gradient = {}) {
  const LandCell land{.ground = Ground::mapped, .fuel = chaparral, .gradient = gradient};
  const ComputedLandscape plane({321, 321, 30, {}, ""}, [&](Cell) { return land; });
  const Cell origin{160, 160};
  SpreadProblem problem = dry_problem(plane, wind_kmh, wind_from_deg, 0);
  problem.duration_s = duration_of_run(problem, origin, 150);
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

class FireBreak : public ::testing::TestWithParam<FireMethod> {};
INSTANTIATE_TEST_SUITE_P(Method, FireBreak, ::testing::Values(FireMethod::travel_time, FireMethod::automaton),
                         [](const auto& method) { return method.index == 0 ? "TravelTime" : "Automaton"; });

TEST_P(FireBreak, OneCellStopsFireAtAnyAngle) {
  std::mt19937 random(4);
  for (int angle_deg = 0; angle_deg < 360; angle_deg += 5) {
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
    SpreadProblem problem = dry_problem(walled, wind_kmh, from_deg, 18 * units::hour);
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
