#include <thread>

#include <SQLiteCpp/Database.h>
#include <fmt/format.h>

#include "tests/support/server.hpp"

/// These tests run the service on release 1's data, on a full disk, and with slow or partial downloads.
namespace burnscape::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

/// The server starts on the data folder that release 1 left, with one finished job.
class StoredService : public ServerTest {
 protected:
  void SetUp() override {
    fs::copy(stored, scratch / "data", fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    write_small_case(scratch);
    start();
    job = "/jobs/" + get("/jobs").at(0)["id"].get<std::string>();
  }

  [[nodiscard]] httplib::Response part_of(const std::string& route, const std::string& range,
                                          const std::string& secret = token) const {
    return answer_of(client(secret).Get("/api/v1" + route, httplib::Headers{{"Range", "bytes=" + range}}));
  }

  /// Restarts the server as if release 1 had been stopped during the job's attempt, which then ended with a
  /// status. Such an attempt has no event file.
  void restart_during_attempt(int status) {
    server.reset();
    SQLite::Database((scratch / "data/jobs.sqlite").string(), SQLite::OPEN_READWRITE)
        .exec(
            "UPDATE jobs SET record = json_set(record, '$.state', 'running', '$.is_launched', json('true'), "
            "'$.outputs', json('[]'))");
    scratch.write("data" + job + "/attempt-1/ended", fmt::format("{} 1798370453.6\n", status));
    start();
  }

  const Path stored = source_folder() / "tests/stored/release-1/service";
  std::string job;
};

TEST_F(StoredService, OpensWholeAndTakesNewJobs) {
  EXPECT_EQ(get(job)["state"], "finished");
  ASSERT_EQ(get(job)["outputs"].size(), 10);
  for (const std::string name : get(job)["outputs"])
    EXPECT_TRUE(fetch(fmt::format("{}/files/{}", job, name)).body ==
                read_file(stored / job.substr(1) / "results" / name))
        << name;
  EXPECT_EQ(fetch(job + "/map").status, 200);
  EXPECT_THAT(fetch(job + "/log").body, HasSubstr("90 fires"));
  await_state(submit(small_case()), "finished");
  EXPECT_EQ(get("/jobs").size(), 2);
  EXPECT_THAT(server->errors(), ::testing::ContainsRegex("^2[0-9]{3}-[0-9]{2}-[0-9]{2} [0-9]{2}:"));
}

TEST_F(StoredService, AnAttemptWithoutEventsIsJudgedByItsStatus) {
  restart_during_attempt(0);
  const nlohmann::json finished = await_state(job, "finished");
  EXPECT_EQ(finished["attempts"], 1);
  EXPECT_EQ(finished["outputs"].size(), 10);

  // The second attempt fails too, and its events give the reason.
  fs::remove(scratch / ("data" + job + "/inputs/dem.asc"));
  restart_during_attempt(2);
  const nlohmann::json failed = await_state(job, "failed");
  EXPECT_EQ(failed["attempts"], 2);
  EXPECT_THAT(failed["error"].dump(), HasSubstr("dem.asc"));
}

TEST_F(StoredService, ARangeIsCutToTheFileAndLeavesRefusalsWhole) {
  const std::string route = job + "/files/fires.csv";
  const std::string whole = fetch(route).body;
  EXPECT_EQ(part_of(route, "10-19").body, whole.substr(10, 10));
  EXPECT_EQ(part_of(route, "3000-999999").body, whole.substr(3000));
  EXPECT_EQ(part_of(route, "-20").body, whole.substr(whole.size() - 20));
  EXPECT_EQ(part_of(route, "-999999").body, whole);
  const httplib::Response beyond = part_of(route, fmt::format("{}-", whole.size()));
  EXPECT_EQ(beyond.status, 416);
  EXPECT_EQ(beyond.get_header_value("Content-Range"), fmt::format("bytes */{}", whole.size()));
  EXPECT_EQ(part_of(route, "3000-", "wrong").status, 401);
  EXPECT_THAT(part_of(job + "/files/none", "3000-").body, HasSubstr("no such output"));
}

TEST_F(StoredService, ADownloadOutlastsAPause) {
  constexpr std::size_t size = 60'000'000;
  fs::resize_file(scratch / "data" / job.substr(1) / "results/fires.csv", size);
  std::size_t received = 0;
  client().Get("/api/v1" + job + "/files/fires.csv", [&](const char* /*bytes*/, std::size_t more) {
    // The pause outlasts cpp-httplib's default time-out, which is two tries of 5 s.
    if (received == 0) std::this_thread::sleep_for(std::chrono::seconds(11));
    received += more;
    return true;
  });
  EXPECT_EQ(received, size);
}

using Uploads = ServerTest;

TEST_F(Uploads, MayPassTheLibrarysOwnLimit) {
  Files files = small_case();
  files["notes.txt"].resize(110'000'000, 'x');
  EXPECT_EQ(post(files).status, 201);
}

class FullDisk : public ServerTest {
 protected:
  void SetUp() override {
    if (!disk.is_mounted()) GTEST_SKIP() << SmallDisk::why_absent;
    data_folder = "disk/data";
    ServerTest::SetUp();
  }

  const SmallDisk disk{scratch / "disk", 40};
};

TEST_F(FullDisk, LosesNoJobAndIsFreedByDeletingOne) {
  const std::string old = submit(small_case());
  await_state(old, "finished");
  const std::string job = submit(small_case("every: 9", "every: 1"));
  await_state(job, "running");
  ASSERT_TRUE(await([&] {
    disk.fill();
    return get(job)["error"].is_string();
  }));
  EXPECT_THAT(get(job)["error"].get<std::string>(), ::testing::ContainsRegex("no space left in .*disk/data"));
  disk.fill();
  EXPECT_EQ(post(small_case()).status, 507);
  EXPECT_EQ(answer_of(client().Delete("/api/v1" + old)).status, 200);
  EXPECT_TRUE(await([&] { return !fs::exists(scratch / "disk/data" / old.substr(1)); }));
  disk.free();
  await_state(job, "finished");
  start();
  EXPECT_EQ(get("/jobs").size(), 1);
  run("direct", {"ignitions.every=1"});
  EXPECT_TRUE(same_answer(scratch / "disk/data" / job.substr(1) / "results", scratch / "direct"));
}

}  // namespace
}  // namespace burnscape::test
