#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

/// These tests run the whole program with its CUDA back end on tests/shim, which emulates a GPU on the CPU.
namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class CudaBackend : public ::testing::Test {
 protected:
  void SetUp() override { write_small_case(scratch); }

  Outcome run(const std::string& backend, const std::string& folder, const Launch& launch) {
    std::vector<std::string> arguments{"run", "case.yaml", "--backend", backend,
                                       "-o",  folder,      "--threads", "1"};
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    return run_burnscape(scratch, arguments, launch);
  }

  /// Expects the same counts as on the CPU, and `reported` as the summary's back end. Returns standard error.
  std::string expect_the_cpus_answer(const std::string& backend, const std::string& reported,
                                     const Launch& launch) {
    EXPECT_TRUE(succeeded(run("cpu", "expected", {})));
    const Outcome outcome = run(backend, "found", launch);
    EXPECT_TRUE(succeeded(outcome));
    EXPECT_TRUE(read_raster(scratch / "found/burn_count.tif") ==
                read_raster(scratch / "expected/burn_count.tif"));
    EXPECT_TRUE(read_file(scratch / "found/fires.csv") == read_file(scratch / "expected/fires.csv"));
    const auto summary = nlohmann::json::parse(read_file(scratch / "found/summary.json"));
    EXPECT_EQ(summary["backend"], reported);
    EXPECT_GT(summary["burned_cells"], 1000);
    return outcome.errors;
  }

  Scratch scratch;
  std::vector<std::string> settings{"weather.duration=40min"};
  /// These fires are large by their duration, which is all that `auto` knows, and small in fact.
  const std::vector<std::string> large_on_paper{"weather.duration=100h", "ignitions.every=3",
                                                "fire.rate_factors.all=0.002"};
};

TEST_F(CudaBackend, TwoRanksOnTwoDevicesGiveTheCpusAnswer) {
  const std::string messages = expect_the_cpus_answer("cuda", "cuda", {2, {"SHIM_DEVICES=2"}, true});
  EXPECT_THAT(messages, HasSubstr("using shim device 0"));
  EXPECT_THAT(messages, ::testing::Not(HasSubstr("CPU")));
}

TEST_F(CudaBackend, TheAutomatonOnThreeRanksSharingADeviceGivesTheCpusAnswer) {
  settings = {"weather.duration=15min", "ignitions.every=15",
              "fire={method: automaton, automaton: {cluster: 64}}"};
  EXPECT_THAT(expect_the_cpus_answer("cuda", "cuda", {3, {}, true}), ::testing::Not(HasSubstr("CPU")));
}

TEST_F(CudaBackend, WhatDoesNotFitGoesToTheCpuWithANotice) {
  settings.insert(settings.end(), {"wind.mesh=60m", "wind.tolerance=0.1"});
  const std::string messages = expect_the_cpus_answer("cuda", "cuda", {0, {"SHIM_MEGABYTES=56"}, true});
  EXPECT_THAT(messages, HasSubstr("the wind does not fit"));
  EXPECT_THAT(messages, HasSubstr("burned on the CPU"));
}

TEST_F(CudaBackend, WithoutADriverAutoUsesTheCpuAndCudaIsRefused) {
  EXPECT_THAT(expect_the_cpus_answer("auto", "cpu", {0, {"SHIM_DEVICES=0"}, true}),
              HasSubstr("using the CPU: there is no CUDA driver"));
  // This run uses the real build and not the shim, with any GPU hidden from it.
  const Outcome refused = run("cuda", "refused", {2, {"CUDA_VISIBLE_DEVICES=-1"}});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.errors, HasSubstr("--backend cuda finds no GPU"));
}

TEST_F(CudaBackend, ADeviceThatGetsTheTrialBatchWrongIsNotUsed) {
  settings = large_on_paper;
  const Launch faulty{0, {"SHIM_FAULTY=1"}, true};
  EXPECT_THAT(expect_the_cpus_answer("auto", "cpu", faulty), HasSubstr("differs from the CPU's"));
  EXPECT_EQ(run("cuda", "refused", faulty).status, 1);
}

TEST_F(CudaBackend, AutoChoosesByTheJobAndCheckSaysHow) {
  const auto checked = [&] {
    std::vector<std::string> arguments{"check", "case.yaml", "--threads", "1", "--brief"};
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    return run_burnscape(scratch, arguments).output;
  };
  EXPECT_THAT(checked(), HasSubstr("auto takes the CPU for the fires: an estimated"));
  const std::string small = run("auto", "small", {.on_shim = true}).errors;
  EXPECT_THAT(small, HasSubstr("the fires burn on the CPU: an estimated"));
  EXPECT_THAT(small, ::testing::Not(HasSubstr("shim device")));
  EXPECT_EQ(read_summary(scratch / "small")["backend"], "cpu");

  settings = large_on_paper;
  EXPECT_THAT(checked(), HasSubstr("auto takes it for the fires"));
  EXPECT_THAT(expect_the_cpus_answer("auto", "cuda", {.on_shim = true}),
              HasSubstr("the fires burn on a GPU"));
}

TEST_F(CudaBackend, FiresInTheirOwnWeatherReadTheSolvedWindOnTheDevice) {
  settings.insert(settings.end(), {"weather.vary={wind_speed: 20%, wind_from: 30, moisture: 10%}",
                                   "wind.lee=true", "wind.max_speedup=1.3"});
  EXPECT_THAT(expect_the_cpus_answer("cuda", "cuda", {.on_shim = true}), ::testing::Not(HasSubstr("CPU")));
}

TEST_F(CudaBackend, RanksDivideAGpusMemoryOnlyIfItIsTheSameGpu) {
  EXPECT_THAT(run("cuda", "shared", {.ranks = 2, .on_shim = true}).errors, HasSubstr("with 457 MB"));
  EXPECT_THAT(
      run("cuda", "own", {.ranks = 2, .environment = {"SHIM_DEVICE_PER_RANK=1"}, .on_shim = true}).errors,
      HasSubstr("with 913 MB"));
}

}  // namespace
}  // namespace burnscape::test
