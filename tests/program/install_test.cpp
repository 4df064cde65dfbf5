#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using Installed = CaseTest;

TEST_F(Installed, TheProgramRunsItsExamplesOutsideTheCheckout) {
  ASSERT_TRUE(
      succeeded(run_burnscape(scratch, {"--install", BURNSCAPE_BUILD, "--prefix", scratch / "ünder here"},
                              {.program = BURNSCAPE_CMAKE})));
  for (const std::string name : {"example", "forecast"}) {
    EXPECT_TRUE(succeeded(run_burnscape(
        scratch,
        {"run", "ünder here/share/burnscape/inputs/" + name + ".yaml", "--set", "weather.duration=2h"},
        {.program = scratch / "ünder here/bin/burnscape"})));
    EXPECT_GT(read_summary(scratch / (name + "-out"))["burned_cells"], 1000);
    EXPECT_THAT(read_file(scratch / (name + "-out/burn_probability.qml")),
                ::testing::HasSubstr("singlebandpseudocolor"));
  }
}

}  // namespace
}  // namespace burnscape::test
