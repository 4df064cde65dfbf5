#include "base/text.hpp"
#include "tests/support/server.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class Forms : public ServerTest {
 protected:
  static nlohmann::json json_of(const httplib::Response& response) {
    return nlohmann::json::parse(response.body);
  }
};

TEST_F(Forms, ACheckGivesTheCaseItsWarningsAndAnEstimateAndRunsNothing) {
  const nlohmann::json checked = json_of(post_form(
      "/check", {}, small_case("ignitions.*", "ignitions: {random: 90}\nfire: {rate_factors: {7: 2}}")));
  EXPECT_THAT(checked["case"].get<std::string>(), HasSubstr("file: land.tif"));
  EXPECT_THAT(checked["warnings"].dump(), HasSubstr("does not act for 7"));
  EXPECT_EQ(checked["estimate"]["fires"], 90);
  EXPECT_EQ(checked["estimate"]["feasible"], true);
  const Files large = small_case("every: 9", "random: 3000000");
  EXPECT_EQ(json_of(post_form("/check", {{"deadline", "1 s"}}, large))["estimate"]["feasible"], false);
  EXPECT_EQ(post_form("/check", {}, small_case("25 km/h", "25")).status, 422);
  EXPECT_TRUE(get("/jobs").empty() && get("/workers").empty());
  EXPECT_TRUE(std::filesystem::is_empty(scratch / "data/incoming"));
}

TEST_F(Forms, ADraftHoldsFilesUntilItIsReplaced) {
  const std::string first =
      json_of(post_form("/drafts", {}, {{"land.tif", small_case().at("land.tif")}, {"a/b.txt", "b"}}))["id"];
  start();
  const std::string second =
      json_of(post_form("/drafts", {{"from", first}, {"without", "a/b.txt"}}, {{"c.txt", "c"}}))["id"];
  const Files only_case{{"case.yaml", small_case().at("case.yaml")}};
  EXPECT_EQ(post_form("/check", {{"from", first}}, only_case).status, 404);
  const std::string id =
      json_of(post_form("/jobs", {{"from", second}, {"deadline", "1 h"}}, only_case))["id"];
  await_state("/jobs/" + id, "finished");
  EXPECT_EQ(get("/jobs/" + id + "/inputs").size(), 3);
  EXPECT_EQ(fetch("/jobs/" + id + "/input?path=c.txt").body, "c");
}

TEST_F(Forms, ACopyOutlivesItsOriginalAndCancellingAnEndedJobKeepsIt) {
  const std::string first = submit(small_case());
  await_state(first, "finished");
  const std::string id = first.substr(first.rfind('/') + 1);
  const std::string copy = json_of(post_form("/jobs", {{"from", id}, {"deadline", "1 h"}}))["id"];
  EXPECT_EQ(answer_of(client().Post("/api/v1" + first + "/cancel", "", "text/plain")).status, 409);
  const std::string fires = fetch(first + "/files/fires.csv").body;
  client().Delete("/api/v1" + first);
  await_state("/jobs/" + copy, "finished");
  EXPECT_EQ(fetch("/jobs/" + copy + "/files/fires.csv").body, fires);
}

TEST_F(Forms, NoRouteLeavesTheJobsOwnFiles) {
  const std::string job = submit(small_case());
  const std::string id = job.substr(job.rfind('/') + 1);
  const std::string outside = (scratch / "land.tif").string();
  for (const std::string& path : {std::string("../log"), std::string("../../../lock"), outside}) {
    EXPECT_EQ(fetch(concat(job, "/input?path=", path)).status, 404) << path;
    EXPECT_EQ(post_form("/init", {{"from", id}, {"file", path}}).status, 422) << path;
  }
  for (const std::string& from : {std::string(".."), "../jobs/" + id})
    EXPECT_EQ(post_form("/check", {{"from", from}}).status, 404) << from;
  EXPECT_THAT(post_form("/preview", {}, {{"case.yaml", "landscape: " + outside}}).body,
              HasSubstr("outside the job's own files"));
  scratch.write("run.input", "WIND_SPEED: 17\n");
  const std::string command = outside + " " + (scratch / "run.input").string() + " none 0 out 1\n";
  EXPECT_THAT(post_form("/init", {{"file", "cmd.txt"}}, {{"cmd.txt", command}}).body,
              ::testing::Not(HasSubstr("17 mph")));
  EXPECT_EQ(post_form("/jobs", {{"from", id}, {"compare", id}, {"deadline", "1 h"}}, small_case()).status,
            422);
}

}  // namespace
}  // namespace burnscape::test
