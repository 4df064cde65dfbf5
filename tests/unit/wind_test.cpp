#include <gtest/gtest.h>

#include "plan/decomposition.hpp"
#include "run/wind_phase.hpp"
#include "solvers/wind/wind_basis.hpp"
#include "tests/support/files.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape {
namespace {

struct WindTrial {
  double speed_ms = 8;
  double from_deg = 250;
  WindSettings settings;
  WindSolver solver = WindSolver::multigrid;
  int ranks = 1;
  int threads = 1;
};

WindField solve(const LandscapeSource& landscape, const WindTrial& recipe) {
  const Weather weather{.wind_speed_ms = recipe.speed_ms, .wind_from_deg = recipe.from_deg};
  WindField result;
  run_as_thread_ranks(recipe.ranks, [&](Communicator& comm) {
    Observer quiet;
    const WindInputs inputs{wind_mesh_for(landscape.grid(), recipe.settings)};
    const WindJob job{landscape,      weather, recipe.settings, inputs, recipe.settings.output_height_m,
                      {recipe.solver}};
    const RowPartition partition(split_rows(inputs.mesh.rows, comm.size()));
    WindField field = find_wind(comm, partition, Executor(recipe.threads), job, quiet);
    if (comm.rank() == recipe.ranks - 1) result = std::move(field);
  });
  return result;
}

double largest_difference(const WindField& a, const WindField& b) {
  double largest = 0;
  for_each_cell(a.velocity_ms.box(), [&](Cell column) {
    largest = std::max<double>(largest, length(a.velocity_ms[column] - b.velocity_ms[column]));
  });
  return largest;
}

LandCell round_hill(Cell cell) {
  const double distance = std::hypot(cell.column - 81.5, cell.row - 81.5);
  return {Ground::mapped, 1, static_cast<float>(200 * std::exp(-distance * distance / 400))};
}

TEST(WindSolve, FlatGroundGivesBackTheInput) {
  const ComputedLandscape flat({61, 47, 30, {}, ""}, [](Cell) { return LandCell{Ground::mapped, 102, 731}; });
  for (const Vegetation vegetation :
       {Vegetation::from_landscape, Vegetation::grass, Vegetation::brush, Vegetation::trees}) {
    for (const double speed_ms : {0.0, 0.01, 8.0}) {
      const WindField field =
          solve(flat, {.speed_ms = speed_ms, .from_deg = 200, .settings = {.vegetation = vegetation}});
      for (const Vec2f found : field.velocity_ms.values())
        ASSERT_LE(length(widen(found) + speed_ms * math::toward(200)), 1e-5 * speed_ms);
    }
  }
}

TEST(WindSolve, WindSpeedsUpOverAHillAndGoesRoundIt) {
  const ComputedLandscape hill({164, 164, 30, {}, ""}, round_hill);
  const WindField field = solve(hill, {.speed_ms = 10, .from_deg = 270});
  EXPECT_GT((field.velocity_ms[{20, 20}].x), 12);
  EXPECT_LT((field.velocity_ms[{12, 20}].x), 10);
  EXPECT_GT((field.velocity_ms[{16, 16}].y), 0.5);
  EXPECT_LT((field.velocity_ms[{16, 24}].y), -0.5);
}

TEST(WindSolve, PreconditionersAgree) {
  const auto hills = synthetic::patchy_landscape({90, 70});
  WindTrial recipe{.settings = {.tolerance = 1e-8}};
  WindField quicker = solve(*hills, recipe);
  for (const WindSolver solver : {WindSolver::column, WindSolver::jacobi}) {
    recipe.solver = solver;
    WindField slower = solve(*hills, recipe);
    EXPECT_LT(largest_difference(quicker, slower), 1e-4);
    EXPECT_LT(quicker.statistics.iterations, slower.statistics.iterations);
    quicker = std::move(slower);
  }
}

TEST(WindSolve, RanksThreadsAndVectorWidthChangeNoBit) {
  // The landscape of 18 rows gives a mesh with fewer rows than the 7 ranks.
  for (const int rows : {85, 18}) {
    const auto hills = synthetic::patchy_landscape({150, rows, 30, 3, 500, true});
    const WindField expected = solve(*hills, {});
    EXPECT_GT(expected.statistics.iterations, 0);
    for (const int ranks : {2, 3, 7})
      EXPECT_EQ(largest_difference(solve(*hills, {.ranks = ranks}), expected), 0) << ranks;
    EXPECT_EQ(largest_difference(solve(*hills, {.threads = 3}), expected), 0);
    for (const std::string& target : simd_targets()) {
      use_simd_target(target);
      EXPECT_EQ(largest_difference(solve(*hills, {}), expected), 0) << target;
    }
    use_simd_target(simd_targets().front());
  }
}

TEST(WindSolve, MultigridTakesAtMostTwelveIterationsOnAnyMesh) {
  const auto hills = synthetic::patchy_landscape({400, 400, 30, 5, 900});
  for (const int side : {100, 200, 400, 800}) {
    const WindField field =
        solve(*hills, {.settings = {.mesh_m = 12000.0 / side, .tolerance = 1e-6}, .threads = 2});
    ASSERT_EQ(field.velocity_ms.box().width(), side);
    EXPECT_LE(field.statistics.iterations, 12) << side;
    EXPECT_LE(field.statistics.residual, 1e-6);
  }
}

TEST(WindSolve, StableAirGoesRoundAHillAndUnstableAirOverIt) {
  const ComputedLandscape hill({164, 164, 30, {}, ""}, round_hill);
  std::vector<float> deflections;
  for (const double stability : {5.0, 1.0, 0.2}) {
    deflections.push_back(
        solve(hill, {.from_deg = 270, .settings = {.stability = stability}}).velocity_ms[{16, 16}].y);
  }
  EXPECT_LT(2 * deflections[0], deflections[1]);
  EXPECT_LT(1.5 * deflections[1], deflections[2]);
}

TEST(WindSolve, OtherHeightsFollowTheLogProfile) {
  const ComputedLandscape flat({30, 30, 30, {}, ""}, [](Cell) { return LandCell{Ground::mapped, 1}; });
  for (const double height_m : {0.5, 10.0, 80.0}) {
    const WindField field =
        solve(flat, {.settings = {.vegetation = Vegetation::grass, .output_height_m = height_m}});
    EXPECT_NEAR((length(field.velocity_ms[{3, 3}])), 8 * std::log(height_m / 0.01) / std::log(6.096 / 0.01),
                0.06)
        << height_m;
  }
}

TEST(WindSolve, CliffsSeaHolesAndSliversGiveABoundedWind) {
  const auto coast = [](Cell cell) {
    if (cell.column % 37 > 30 && cell.row % 29 > 20) return LandCell{};
    return cell.column + cell.row < 60 ? LandCell{Ground::mapped, 98}
                                       : LandCell{Ground::mapped, 165, 400, {}, {0.6F, 30}};
  };
  for (const Cell size : {Cell{100, 90}, {1, 1}, {2, 150}, {150, 3}, {13, 13}}) {
    const ComputedLandscape landscape({size.column, size.row, 30, {}, ""}, coast);
    for (const WindConventions conventions : {WindConventions::standard, WindConventions::windninja}) {
      for (const double mesh_m : {20, 120}) {
        const WindField field =
            solve(landscape, {.settings = {.conventions = conventions, .mesh_m = mesh_m}, .ranks = 2});
        for (const Vec2f wind : field.velocity_ms.values())
          ASSERT_LT(length(wind), 100) << size.column << " x " << size.row << ", " << mesh_m;
      }
    }
  }
}

TEST(WindBasis, OnePairOfSolvesGivesEveryWind) {
  const auto alps = synthetic::patchy_landscape({240, 200, 60, 2, 1500});
  const Weather weather;
  const WindSettings settings;
  const WindInputs inputs{wind_mesh_for(alps->grid(), settings)};
  const WindJob job{*alps, weather, settings, inputs};
  run_as_thread_ranks(1, [&](Communicator& comm) {
    Observer quiet;
    const Executor executor;
    const RowPartition partition({0, inputs.mesh.rows});
    const MeshTerrain terrain = sample_terrain(comm, partition, *alps, inputs.mesh, settings, 1);
    MassConsistentSolver direct(comm, partition, executor, job, terrain, quiet);
    std::vector<Vec2> winds_ms;
    for (const double speed_kmh : {2, 5, 10, 15, 20, 40, 80, 150}) {
      for (const double from_deg : {20, 135, 250}) {
        winds_ms.push_back(wind_velocity_ms(speed_kmh * units::km_per_hour, from_deg));
      }
    }
    const WindBasis basis(std::nullopt);
    std::vector<Raster<Vec2f>> fields;
    find_winds(
        comm, partition, executor, job, basis.solves(),
        [&](const WindField& field) { fields.push_back(field.velocity_ms); }, quiet);
    EXPECT_EQ(fields.size(), 2);
    for (const Vec2 wind_ms : winds_ms) {
      const Raster<Vec2f> solved = direct.solve(first_guess(terrain.ground, job, wind_ms));
      Raster<Vec2> found(solved.box());
      for (const WindTerm term : basis.terms_of(wind_ms))
        for_each_cell(found.box(), [&](Cell column) {
          found[column] = found[column] + term.factor * widen(fields[term.field][column]);
        });
      double errors = 0;
      double sizes = 0;
      for_each_cell(found.box(), [&](Cell column) {
        errors += std::pow(length(found[column] - widen(solved[column])), 2);
        sizes += std::pow(length(widen(solved[column])), 2);
      });
      const double speed_kmh = length(wind_ms) / units::km_per_hour;
      const double error_kmh =
          std::sqrt(errors / static_cast<double>(found.box().area())) / units::km_per_hour;
      std::cout << speed_kmh << " km/h: " << 100 * std::sqrt(errors / sizes) << "%, " << error_kmh
                << " km/h\n";
      EXPECT_TRUE(speed_kmh < 14 ? error_kmh < 0.22 : std::sqrt(errors / sizes) < 0.0067) << speed_kmh;
    }
  });
}

}  // namespace
}  // namespace burnscape
