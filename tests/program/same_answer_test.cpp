#include "kernels/device/simd_target.hpp"
#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

class SameAnswer : public ::testing::Test {
 protected:
  void SetUp() override {
    write_small_case(scratch);
    ASSERT_TRUE(succeeded(run_burnscape(scratch, {"run", "case.yaml", "-o", "first", "--threads", "1"})));
  }

  /// Returns the second run's summary.
  nlohmann::json expect_same(const Launch& launch, int threads) {
    EXPECT_TRUE(succeeded(run_burnscape(
        scratch, {"run", "case.yaml", "-o", "next", "--overwrite", "--threads", std::to_string(threads)},
        launch)));
    EXPECT_TRUE(same_answer(scratch / "next", scratch / "first"));
    const auto first = read_summary(scratch / "first");
    auto next = read_summary(scratch / "next");
    EXPECT_GT(first["burned_cells"], 100000);
    EXPECT_GT(first["wind"]["iterations"], 0);
    EXPECT_EQ(next["wind"], first["wind"]);
    return next;
  }

  Scratch scratch;
};

TEST_F(SameAnswer, OnAnyNumberOfRanks) {
  for (const int ranks : {1, 2, 3, 7}) EXPECT_EQ(expect_same({ranks}, ranks == 2 ? 2 : 1)["ranks"], ranks);
}

TEST_F(SameAnswer, OnAnyNumberOfThreads) {
  for (const int threads : {2, 5}) EXPECT_EQ(expect_same({}, threads)["threads"], threads);
}

TEST_F(SameAnswer, OnEverySimdTarget) {
  for (const std::string& target : simd_targets())
    EXPECT_EQ(expect_same({0, {"BURNSCAPE_SIMD=" + target}}, 1)["simd"], target);
}

TEST_F(SameAnswer, FromWindAndBehaviorOnThreeRanks) {
  for (const auto& [command, name] :
       {std::pair("wind", "wind_from.tif"), std::pair("behavior", "spread_rate.tif")}) {
    ASSERT_TRUE(succeeded(run_burnscape(scratch, {command, "case.yaml", "-o", "one"})));
    ASSERT_TRUE(succeeded(run_burnscape(scratch, {command, "case.yaml", "-o", "three"}, {3})));
    EXPECT_TRUE(read_raster(scratch / "one" / name) == read_raster(scratch / "three" / name)) << name;
  }
}

}  // namespace
}  // namespace burnscape::test
