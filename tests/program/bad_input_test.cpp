#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

/// The parameter is the number of ranks. Bad input must give one message and no output folder on any number.
class BadInput : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override { write_small_case(scratch); }

  void expect_refusal(const std::vector<std::string>& settings, const std::vector<std::string>& phrases) {
    std::vector<std::string> arguments{"run", "case.yaml"};
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    const Outcome outcome = run_burnscape(scratch, arguments, {GetParam()});
    EXPECT_EQ(outcome.status, 2) << outcome.errors;
    const std::size_t start = outcome.errors.find("burnscape: ");
    ASSERT_NE(start, std::string::npos) << outcome.errors;
    EXPECT_EQ(start, outcome.errors.rfind("burnscape: ")) << "more than one message";
    const std::string message = outcome.errors.substr(start, outcome.errors.find('\n', start) - start);
    for (const std::string& phrase : phrases) EXPECT_THAT(message, HasSubstr(phrase));
    EXPECT_FALSE(std::filesystem::exists(scratch / "case-out"));
  }

  Scratch scratch;
};

TEST_P(BadInput, UnknownKey) {
  scratch.write("case.yaml", read_file(scratch / "case.yaml") + "outptu: {}\n");
  expect_refusal({}, {"case.yaml:9: outptu", "did you mean output?"});
}

TEST_P(BadInput, MissingUnit) {
  expect_refusal({"weather.wind_speed=25"}, {"case.yaml", "weather.wind_speed", "km/h"});
}

TEST_P(BadInput, UnknownFuelCodesOnSeveralRanks) {
  const auto code = [](Cell cell) { return cell.row == 265 && cell.column % 280 == 3 ? 312 : 102; };
  scratch.write_raster("fuel.tif", utm_grid(300, 270, 650000), {code});
  expect_refusal({"landscape.elevation=0", "landscape.fuel=fuel.tif"},
                 {"fuel.tif", "landscape.fuel", "312 (2 cells)", "fuel_map"});
}

TEST_P(BadInput, MissingFile) {
  expect_refusal({"weather.moisture=dry.fms"}, {"dry.fms does not exist", "weather.moisture"});
  std::filesystem::remove(scratch / "land.tif");
  expect_refusal({}, {"case.yaml:1: landscape", "land.tif does not exist", "correct the path"});
  std::filesystem::remove(scratch / "case.yaml");
  expect_refusal({}, {"case.yaml does not exist"});
}

TEST_P(BadInput, TruncatedFile) {
  scratch.translate("land.tif", "cut.tif", {"-co", "TILED=YES", "-co", "COMPRESS=DEFLATE"});
  scratch.translate("land.tif", "cut.lcp", {"-of", "LCP", "-ot", "Int16"});
  for (const char* name : {"cut.tif", "cut.lcp"}) {
    // Only the last rows are lost, so only some ranks read the damaged part.
    std::filesystem::resize_file(scratch / name, std::filesystem::file_size(scratch / name) - 900);
    expect_refusal({std::string("landscape=") + name}, {name, "landscape", "truncated", "again"});
  }
}

TEST_P(BadInput, NoFire) {
  scratch.write("starts.csv", "x,y\n9.5,45.1\n");
  expect_refusal({"ignitions.file=starts.csv"}, {"ignitions.file", "no fire", "650000 to 659000"});
}

TEST_P(BadInput, SettingsThatDoNotSuitTheCase) {
  expect_refusal({"output.arrival_time=true"}, {"output.arrival_time", "256"});
  scratch.write("grass.fms", "102 4 5 6 40 70\n");
  expect_refusal({"weather.moisture=grass.fms"}, {"grass.fms has no line for fuel model 101"});
}

INSTANTIATE_TEST_SUITE_P(Ranks, BadInput, ::testing::Values(0, 3));

TEST(Usage, MistakesExitTwoAndHelpExitsZero) {
  const Scratch scratch;
  for (const Words& arguments :
       {Words{}, Words{"burn"}, Words{"run"}, Words{"behavior"}, Words{"run", "a.yaml", "--threads", "0"}}) {
    const Outcome outcome = run_burnscape(scratch, arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("burnscape: "));
  }
  const Outcome help = run_burnscape(scratch, {"run", "--help"});
  EXPECT_TRUE(succeeded(help));
  EXPECT_THAT(help.output, HasSubstr("--overwrite"));
}

}  // namespace
}  // namespace burnscape::test
