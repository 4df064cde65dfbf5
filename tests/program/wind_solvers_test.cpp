#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class WindSolvers : public ::testing::Test {
 protected:
  void SetUp() override { write_small_case(scratch); }

  Outcome run(const std::string& folder, std::vector<std::string> more, const Launch& launch = {},
              const std::string& command = "wind") {
    more.insert(more.begin(), {command, "case.yaml", "--overwrite", "-o", folder});
    return run_burnscape(scratch, more, launch);
  }
  [[nodiscard]] nlohmann::json figures(const std::string& folder) const {
    return nlohmann::json::parse(read_file(scratch / folder / "summary.json"))["wind"];
  }
  [[nodiscard]] Raster<Vec2> wind(const std::string& folder) const {
    return read_wind(scratch / folder / "wind_speed.tif", scratch / folder / "wind_from.tif");
  }

  Scratch scratch;
};

TEST_F(WindSolvers, PetscAgreesOnOneTwoAndThreeRanks) {
  ASSERT_TRUE(succeeded(run("ours", {"--set", "wind.tolerance=1e-8"})));
  for (const int ranks : {1, 2, 3}) {
    ASSERT_TRUE(succeeded(
        run("petsc", {"--set", "wind.tolerance=1e-8", "--solver", "petsc", "--cross-check"}, {ranks})));
    std::cout << figures("petsc") << '\n';
    EXPECT_GT(figures("petsc")["petsc_difference"], 0);
    EXPECT_LT(figures("petsc")["petsc_difference"], 1e-8);
    EXPECT_LT(figures("petsc")["petsc_product_difference"], 1.3e-14);
    EXPECT_LT(relative_rms(wind("petsc"), wind("ours")), 1e-5);
  }
}

TEST_F(WindSolvers, PetscCopesWithRanksThatHaveNoRowsAndWithAGpu) {
  EXPECT_TRUE(succeeded(run("few", {"--set", "wind.mesh=2km", "--cross-check"}, {7})));
  EXPECT_TRUE(succeeded(run("gpu", {"--cross-check", "--backend", "cuda"}, {2, {}, true})));
}

TEST_F(WindSolvers, PetscOptionsTakeEffect) {
  const auto with = [&](const std::string& options, const std::vector<std::string>& arguments) {
    return run("out", arguments, {2, {"PETSC_OPTIONS=" + options}});
  };
  ASSERT_TRUE(succeeded(with("-pc_type jacobi", {"--solver", "petsc"})));
  const int by_petsc = figures("out")["iterations"];
  ASSERT_TRUE(succeeded(run("out", {"--solver", "jacobi"})));
  EXPECT_NEAR(figures("out")["iterations"], by_petsc, 0.05 * by_petsc);

  const Outcome loose = with("-pc_type jacobi -ksp_rtol 0.9", {"--cross-check"});
  EXPECT_EQ(loose.status, 1);
  EXPECT_THAT(loose.errors, HasSubstr("the cross-check failed"));
  const Outcome cut_short = with("-ksp_max_it 1", {"--solver", "petsc"});
  EXPECT_EQ(cut_short.status, 1);
  EXPECT_THAT(cut_short.errors, HasSubstr("did not converge"));
  EXPECT_EQ(with("-pc_type nonsense", {"--solver", "petsc"}).status, 2);
  EXPECT_EQ(run("out", {"--cross-check", "--set", "wind.model=uniform"}).status, 2);
}

TEST_F(WindSolvers, TheCacheIsUsedOnlyForAnIdenticalSolve) {
  const auto solves = [&](std::vector<std::string> more, const Launch& launch = {},
                          const std::string& command = "wind") {
    more.insert(more.end(), {"--wind-cache", "cache"});
    EXPECT_TRUE(succeeded(run("cached", more, launch, command)));
    return figures("cached")["solves"];
  };
  ASSERT_TRUE(succeeded(run("plain", {})));
  EXPECT_EQ(solves({}), 1);
  const Path entry = std::filesystem::directory_iterator(scratch / "cache")->path();
  EXPECT_EQ(solves({"--set", "weather.duration=1h"}, {3}), 0);
  EXPECT_TRUE(wind("cached") == wind("plain"));
  EXPECT_EQ(solves({}, {}, "run"), 0);
  for (const char* change : {"weather.wind_from=241", "weather.wind_speed=26km/h", "weather.wind_height=10m",
                             "wind.stability=E", "wind.tolerance=1e-4", "wind.vegetation=grass",
                             "wind.output_height=10m", "north=grid", "landscape.fuel=1"}) {
    EXPECT_EQ(solves({"--set", change}), 1) << change;
  }
  std::filesystem::resize_file(entry, std::filesystem::file_size(entry) - 8);
  EXPECT_EQ(solves({}), 1);
  EXPECT_TRUE(wind("cached") == wind("plain"));
}

}  // namespace
}  // namespace burnscape::test
