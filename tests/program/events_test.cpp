#include <sstream>

#include "tests/support/program.hpp"

namespace burnscape::test {
namespace {

class Events : public CaseTest {
 protected:
  void SetUp() override { write_small_case(scratch); }

  /// Returns the events of one kind, or all events. A line that is not JSON fails the test.
  [[nodiscard]] std::vector<nlohmann::json> events(const std::string& kind = "") const {
    std::vector<nlohmann::json> found;
    std::istringstream lines(read_file(scratch / "events.jsonl"));
    for (std::string line; std::getline(lines, line);) {
      nlohmann::json event = nlohmann::json::parse(line);
      if (kind.empty() || event.at("event") == kind) found.push_back(std::move(event));
    }
    return found;
  }

  const Words flags{"--events", "events.jsonl", "--quiet"};
};

TEST_F(Events, ARunReportsItsPhasesOnceForAllRanks) {
  run("out", {}, flags, {.ranks = 2});
  EXPECT_EQ(events().at(0), (nlohmann::json{{"event", "start"}, {"format_version", 1}}));
  EXPECT_EQ(events("start").size(), 1);
  Words phases;
  double done = 0;
  for (const nlohmann::json& event : events("progress")) {
    if (event.contains("description")) {
      phases.push_back(event.at("phase"));
      EXPECT_EQ(event.at("done"), 0);
    } else {
      EXPECT_EQ(event.at("phase"), phases.at(phases.size() - 1));
      EXPECT_GT(event.at("done"), done);
    }
    done = event.at("done");
    EXPECT_LE(done, 1);
  }
  EXPECT_EQ(phases, (Words{"read", "wind", "fire", "write"}));
  EXPECT_TRUE(events("error").empty());
}

TEST_F(Events, AWarningIsAnEvent) {
  const std::string printed = run("out", {"weather.duration=1 min", "weather.wind_speed=0 km/h"}, flags);
  ASSERT_FALSE(events("warning").empty());
  for (const nlohmann::json& event : events("warning"))
    EXPECT_THAT(printed, ::testing::HasSubstr("warning: " + event.at("message").get<std::string>() + "\n"));
}

TEST_F(Events, AnErrorComesLastWithItsStatusAndALaterCommandAppends) {
  const Outcome bad = run_burnscape(scratch, command("out", {"weather.wind_speed=25"}, flags));
  ASSERT_EQ(bad.status, 2);
  const nlohmann::json error = events().back();
  EXPECT_EQ(error.at("event"), "error");
  EXPECT_EQ(error.at("status"), 2);
  EXPECT_EQ("burnscape: " + error.at("message").get<std::string>() + "\n", bad.errors);
  EXPECT_FALSE(error.contains("cause"));

  const Words late{"--events", "events.jsonl", "--deadline", "0.001s"};
  ASSERT_EQ(run_burnscape(scratch, command("out", {"ignitions.every=1"}, late)).status, 75);
  EXPECT_EQ(events("start").size(), 2);
  EXPECT_EQ(events("error").size(), 2);
  EXPECT_EQ(events().back().at("status"), 75);
}

TEST_F(Events, AFullDiskIsNamedAsTheCause) {
  std::filesystem::create_directory(scratch / "full");
  std::filesystem::create_symlink("/dev/full", scratch / "full/estimate.json");
  EXPECT_EQ(
      run_burnscape(scratch, {"check", "case.yaml", "--describe", "full", "--events", "events.jsonl"}).status,
      1);
  EXPECT_EQ(events("error").at(0).at("status"), 1);
  EXPECT_EQ(events("error").at(0).at("cause"), "disk_full");
}

TEST_F(Events, AFileThatCannotBeOpenedIsBadInput) {
  const Outcome outcome = run_burnscape(scratch, command("out", {}, {"--events", "absent/events.jsonl"}));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, ::testing::HasSubstr("--events absent/events.jsonl cannot be written"));
}

}  // namespace
}  // namespace burnscape::test
