#include <csignal>

#include <SQLiteCpp/Database.h>
#include <fmt/format.h>

#include "service/api.hpp"
#include "tests/support/server.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

/// Checks a value against a schema, in the subset of JSON Schema that openapi.json uses.
void expect_to_fit(const nlohmann::json& value, nlohmann::json schema, const nlohmann::json& api) {
  if (schema.contains("$ref"))
    schema = api[nlohmann::json::json_pointer(schema["$ref"].get<std::string>().substr(1))];
  const bool is_integer = value.is_number_integer() && schema["type"] == "integer";
  EXPECT_THAT(schema["type"].dump(), HasSubstr(is_integer ? "integer" : value.type_name())) << value;
  for (const nlohmann::json& item : value.is_array() ? value : nlohmann::json::array())
    expect_to_fit(item, schema["items"], api);
  if (!schema.contains("properties")) return;
  EXPECT_EQ(value.size(), schema["properties"].size()) << value;
  for (const auto& [key, part] : schema["properties"].items()) expect_to_fit(value.at(key), part, api);
}

class Service : public ServerTest {
 protected:
  /// Returns a case that burns for some seconds.
  [[nodiscard]] Files long_case(int fires = 400'000) const {
    return small_case("every: 9", "random: " + std::to_string(fires));
  }

  void expect_the_command_lines_answer(const std::string& job, const Files& files) {
    scratch.write("case.yaml", files.at("case.yaml"));
    run("direct", {}, {"--threads", "2"});
    std::filesystem::create_directory(scratch / "fetched");
    const nlohmann::json outputs = get(job)["outputs"];
    for (const std::string name : outputs)
      scratch.write("fetched/" + name, fetch(fmt::format("{}/files/{}", job, name)).body);
    EXPECT_TRUE(same_answer(scratch / "fetched", scratch / "direct"));
  }
};

TEST_F(Service, AJobGivesTheCommandLinesCounts) {
  const std::string job = submit(small_case());
  const nlohmann::json ended = await_state(job, "finished");
  EXPECT_EQ(ended["partial"], false);
  EXPECT_EQ(ended["feasible"], true);
  EXPECT_EQ(ended["progress"], 1);
  expect_the_command_lines_answer(job, small_case());
  const Raster<double> counts = map("direct", "burn_count");
  EXPECT_EQ(get(job + "/map/burn_count.tif/value?column=260&row=31")["value"], (counts[{260, 31}]));
  float pixel = 0;
  std::memcpy(
      &pixel,
      &fetch(job + "/map/burn_count.tif/tile?level=0&column=1&row=0").body.at(sizeof pixel * (31 * 256 + 4)),
      sizeof pixel);
  EXPECT_EQ(pixel, (counts[{260, 31}]));
  EXPECT_THAT(fetch(job + "/log").body, HasSubstr("burning"));

  start();
  EXPECT_EQ(get(job), ended);
  EXPECT_EQ(answer_of(client().Delete("/api/v1" + job)).status, 200);
  EXPECT_EQ(fetch(job).status, 404);
  EXPECT_TRUE(await([&] { return std::filesystem::is_empty(scratch / "data/jobs"); }));
}

TEST_F(Service, ABadCaseGetsTheCommandLinesMessage) {
  for (const auto& [from, to] : {std::pair("25 km/h", "25"), {"land.tif", "lost.tif"}, {"ignitions.*", ""}}) {
    write_small_case(scratch);
    const Files files = small_case(from, to);
    const httplib::Response response = post(files);
    scratch.write("case.yaml", files.at("case.yaml"));
    EXPECT_EQ(response.status, 422);
    EXPECT_EQ("burnscape: " + nlohmann::json::parse(response.body).value("error", "") + "\n", refusal({}));
  }
  EXPECT_THAT(post(small_case(), "soon").body, HasSubstr("deadline is 'soon'"));
  EXPECT_THAT(post({{"land.tif", "x"}}).body, HasSubstr("must be the .yaml case"));
  EXPECT_TRUE(get("/jobs").empty());
  EXPECT_TRUE(std::filesystem::is_empty(scratch / "data/incoming"));
}

TEST_F(Service, JobsSurviveKillsOfTheServerAndRunOnce) {
  const std::string first = submit(long_case());
  const std::string second = submit(small_case());
  await_state(first, "running");
  for (int kill = 0; kill < 3; ++kill) start();
  for (const std::string& job : {first, second}) EXPECT_EQ(await_state(job, "finished")["attempts"], 1);
  expect_the_command_lines_answer(first, long_case());
}

TEST_F(Service, AJobWhoseProcessDiesResumesFromItsCheckpoint) {
  const std::string job = submit(long_case(1'000'000));
  const Path folder = scratch / ("data" + job);
  ASSERT_TRUE(await([&] {
    return read_file(folder / "results/.checkpoint/state.json").find("rank-") != std::string::npos;
  }));
  const std::string begun = read_file(folder / "attempt-1/begun");
  kill(-std::stoi(begun.substr(begun.find(' '))), SIGKILL);
  EXPECT_EQ(await_state(job, "finished")["attempts"], 2);
  EXPECT_THAT(fetch(job + "/log").body, HasSubstr("resuming from the checkpoint"));
}

TEST_F(Service, ATightDeadlineGivesAPartialMapButATinyJobIsFinished) {
  EXPECT_EQ(await_state(submit(small_case("every: 9", "grid: 2x2"), "1 s"), "finished")["partial"], false);

  // The rest does not depend on this machine's speed. The planner is told that its worker is very slow, and
  // the program's clock jumps to the deadline as soon as one pass is in the checkpoint.
  server.reset();
  ASSERT_EQ(SQLite::Database((scratch / "data/jobs.sqlite").string(), SQLite::OPEN_READWRITE)
                .exec("UPDATE flavours SET pace = 1e4"),
            1);
  launch.environment.insert(
      launch.environment.end(),
      {"LD_PRELOAD=" BURNSCAPE_CLOCK_JUMP_MODULE, "ASAN_OPTIONS=verify_asan_link_order=0",
       "BURNSCAPE_CLOCK_JUMP=" + (scratch / "jump").string()});
  start();
  const std::string job =
      submit(small_case("3 h\n(.*)\nignitions.*", "40 h\n$1\nignitions: {random: 3000000}"), "10 min");
  ASSERT_TRUE(await([&] {
    const std::string state = read_file(scratch / ("data" + job) / "results/.checkpoint/state.json");
    return !state.empty() && nlohmann::json::parse(state).value("whole_passes", 0) > 0;
  }));
  scratch.write("jump", "");
  const nlohmann::json ended = await_state(job, "finished");
  EXPECT_EQ(ended["feasible"], false);
  EXPECT_EQ(ended["partial"], true);
  EXPECT_EQ(ended["attempts"], 1);
  EXPECT_GT(ended["outputs"].size(), 5);
}

TEST_F(Service, CancellingStopsAJobAndFreesItsWorker) {
  const std::string running = submit(long_case(5'000'000));
  await_state(running, "running");
  const std::string waiting = submit(small_case());
  const std::string last = submit(small_case());
  EXPECT_EQ(get("/workers")[0]["queue"].size(), 2);
  for (const std::string& job : {waiting, running})
    EXPECT_THAT(answer_of(client().Delete("/api/v1" + job)).body, HasSubstr("cancelled"));
  await_state(last, "finished");
  EXPECT_EQ(get(waiting)["attempts"], 0);
  EXPECT_EQ(get(running)["state"], "cancelled");
}

TEST_F(Service, ASecondServerOrALaterSchemaIsRefused) {
  const auto other = [&](const std::string& data, int on_port) {
    return run_burnscape(scratch, {"--data", data, "--port", std::to_string(on_port)},
                         {.program = BURNSCAPE_SERVER_PROGRAM})
        .errors;
  };
  EXPECT_THAT(other("data", 0), HasSubstr("in use by another server"));
  EXPECT_THAT(other("later", port), HasSubstr("cannot listen"));
  SQLite::Database((scratch / "later/jobs.sqlite").string(), SQLite::OPEN_READWRITE)
      .exec("PRAGMA user_version = 2");
  EXPECT_THAT(other("later", 0), HasSubstr("from a later burnscape"));
}

TEST_F(Service, TheDescriptionMatchesTheRoutesAndTheirAnswers) {
  const std::string job =
      submit(small_case("ignitions.*", "ignitions: {grid: 2x2}\noutput: {perimeters: true}"));
  await_state(job, "finished");
  const nlohmann::json api = get("/openapi.json");
  std::vector<std::string> described;
  for (const auto& [path, methods] : api["paths"].items()) {
    const std::string real =
        std::regex_replace(std::regex_replace(path, std::regex(R"(/jobs/\{id\})"), job),
                           std::regex(R"(\{name\})"),
                           path.ends_with("shapes") ? "perimeters.gpkg" : "burn_count.tif") +
        "?level=0&column=0&row=0&path=case.yaml";
    for (const auto& [method, operation] : methods.items()) {
      httplib::Request request;
      request.method = method;
      for (char& letter : request.method) letter = static_cast<char>(std::toupper(letter));
      request.path = "/api/v1" + real;
      described.push_back(request.method + " " + path);
      EXPECT_EQ(answer_of(client("open-sesam").send(request)).status, 401) << path;
    }
    if (path.ends_with("cancel")) continue;
    const bool is_get = methods.contains("get");
    Files fields{{"from", job.substr(job.rfind('/') + 1)}};
    if (path == "/init") fields["file"] = "land.tif";
    const httplib::Response response = is_get ? fetch(real) : post_form(path, fields);
    ASSERT_EQ(response.status / 100, 2) << path << response.body;
    const nlohmann::json& content =
        methods[is_get ? "get" : "post"]["responses"][std::to_string(response.status)]["content"];
    EXPECT_THAT(response.get_header_value("Content-Type"), ::testing::StartsWith(content.begin().key()));
    if (content.contains("application/json"))
      expect_to_fit(nlohmann::json::parse(response.body), content["application/json"]["schema"], api);
  }
  EXPECT_THAT(described, ::testing::UnorderedElementsAreArray(api_routes()));
}

}  // namespace
}  // namespace burnscape::test
